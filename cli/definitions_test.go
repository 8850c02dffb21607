package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheCommittedDefinitionsAreTheGeneratedOnes(t *testing.T) {
	for _, name := range []string{"RETRY_DELAYS", "QUEUE_PREFIX", "AMQP_URL", "AMQP_URL_FILE"} {
		t.Setenv("HOOKQUEUE_"+name, "")
	}
	var generated strings.Builder
	cmd := definitionsCommand()
	cmd.SetArgs([]string{})
	cmd.SetOut(&generated)
	require.NoError(t, cmd.Execute())

	committed, err := os.ReadFile("../definitions.json")
	require.NoError(t, err)
	require.Equal(t, generated.String(), string(committed), "run: go run . definitions > definitions.json")
}
