package api

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	fullBatch = largestBatch / largestPiece // pieces
	quickly   = time.Millisecond
	never     = time.Hour
)

// crowd is clients that share the memory.
type crowd struct {
	memory   bodyMemory
	inMemory atomic.Int64
}

// send uploads pieces that each take the given time, but for the last.
func (c *crowd) send(t *testing.T, pieces int, each, last time.Duration) error {
	connection, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	u := c.memory.enter(interrupt)
	defer c.memory.leave(u)
	var held int64
	defer func() { c.inMemory.Add(-held) }()
	for i := range pieces {
		if i == pieces-1 {
			each = last
		}
		err := c.memory.receive(t.Context(), u, largestPiece, func() error {
			held += largestPiece
			assert.LessOrEqual(t, c.inMemory.Add(largestPiece), int64(sharedBytes+largestBatch))
			select {
			case <-time.After(each):
				return nil
			case <-connection.Done():
				return errIncomplete
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func TestHealthyUploadsTakeTurnsAndNoneIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c crowd
		var clients sync.WaitGroup
		for range 12 {
			clients.Go(func() {
				for range 10 {
					assert.NoError(t, c.send(t, fullBatch, 10*quickly, 10*quickly))
				}
			})
		}
		clients.Wait()
		require.Empty(t, c.memory.uploads)
	})
}

func TestANewcomerPassesALineOfSlowUploads(t *testing.T) {
	for name, pace := range map[string][2]time.Duration{
		"stalled at the start": {never, never},
		"stalled near the end": {quickly, never},
		"trickling":            {2 * patience, 2 * patience},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var c crowd
				for range 50 {
					go func() { _ = c.send(t, 12, pace[0], pace[1]) }()
				}
				time.Sleep(patience / 2)
				began := time.Now()

				require.NoError(t, c.send(t, fullBatch, quickly, quickly))
				require.Less(t, time.Since(began), 3*patience)
			})
		})
	}
}

func TestASlowUploadGoesOnWhileNobodyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c crowd
		go func() {
			time.Sleep(3 * patience / 2)
			assert.NoError(t, c.send(t, fullBatch, quickly, quickly))
		}()
		require.NoError(t, c.send(t, 4, 2*patience, 2*patience))
	})
}
