package broker

import (
	"context"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// next consumes one batch.
func next(t *testing.T, transport Transport) (got []Message) {
	err := transport.Consume(t.Context(), func(messages []Message) error { got = messages; return io.EOF })
	require.ErrorIs(t, err, io.EOF)
	return got
}

func TestLocalShortDelayOvertakesALongOneAndOutlivesItsPublisher(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transport, start := NewLocal(), time.Now()
		ctx, cancel := context.WithCancel(t.Context())
		delays := []time.Duration{0, time.Second, longestLocalDelay}
		for i, delay := range slices.Backward(delays) {
			require.True(t, transport.Holds(delay))
			require.NoError(t, transport.Delay(ctx, []Message{{ID: int64(i)}}, delay))
		}
		cancel()
		for i, delay := range delays {
			require.Equal(t, []Message{{ID: int64(i)}}, next(t, transport))
			require.Equal(t, delay, time.Since(start))
		}
		require.False(t, transport.Holds(time.Minute))
	})
}

func TestLocalGivesBoundedBatchesInOrder(t *testing.T) {
	transport, messages := NewLocal(), make([]Message, maxBatch+1)
	for i := range messages {
		messages[i].ID = int64(i)
	}
	require.NoError(t, transport.Publish(t.Context(), messages, 1))
	require.Equal(t, messages[:maxBatch], next(t, transport))
	require.Equal(t, messages[maxBatch:], next(t, transport))
}

func TestLocalLeavesNobodyWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transport, tooMany := NewLocal(), make([]Message, 10*maxBatch)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		require.NoError(t, transport.Delay(ctx, tooMany, time.Second))
		require.ErrorIs(t, transport.Publish(ctx, tooMany, 1), context.DeadlineExceeded)
		require.ErrorIs(t, NewLocal().Consume(ctx, nil), context.DeadlineExceeded)
		transport.Close() // The bubble fails if the delayed publish stays blocked.
	})
}
