package relay

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

func TestASetbackSeenBeforeItsRowEndsIsNoSuccess(t *testing.T) {
	together := &lane{window: 40, processing: 40, backlogged: true}
	apart := *together

	together.adapt(30, 10, firstWindow, 1000)
	apart.adapt(40, 10, firstWindow, 1000)
	apart.adapt(30, 10, firstWindow, 1000)

	require.Less(t, together.window, 40.0)
	require.InDelta(t, together.window, apart.window, 0)
}

func TestOnlyAFloodWidensTheFirstWindow(t *testing.T) {
	require.Equal(t, firstWindow, startingWindow(map[webhook.DestinationID]int{1: 8, 2: 64, 3: 64}))
	require.Equal(t, quickGrowth, startingWindow(map[webhook.DestinationID]int{1: 8, 2: 1400}))
}
