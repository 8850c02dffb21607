package intake

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/store"
)

// third is an item that takes a third of a tenant's share.
type third int

func (third) Size() int { return shareBytes / 3 }

// runWriter gives a writer that notes the size of each commit, and fails the given one.
func runWriter(t *testing.T, commits *[]int, failing int) *writer[third] {
	w := newWriter(func() store.Limits { return store.Limits{Statement: 100 * shareBytes} },
		func(_ context.Context, items []third) ([]store.Receipt, error) {
			if *commits = append(*commits, len(items)); len(*commits) == failing {
				return nil, &store.ServerError{Cause: errors.New("away")}
			}
			return make([]store.Receipt, len(items)), nil
		})
	go func() { _ = w.run(t.Context()) }()
	return w
}

func TestATenantsBatchJoinsEachCommitWithNoMoreThanItsShare(t *testing.T) {
	var commits []int
	results := writeInShares(t.Context(), new(shares).of("shop"), runWriter(t, &commits, 0), make([]third, 7), third.Size)
	require.Equal(t, make([]Result, 7), results)
	require.Equal(t, []int{3, 3, 1}, commits)
}

func TestNoPartOfABatchOvertakesOneThatWasNotStored(t *testing.T) {
	var commits []int
	results := writeInShares(t.Context(), new(shares).of("shop"), runWriter(t, &commits, 2), make([]third, 7), third.Size)
	require.Equal(t, []int{3, 3}, commits)
	require.NoError(t, results[2].Err)
	require.ErrorContains(t, results[6].Err, "away")
}

// likelySize can give another size a moment later. Asked for more than it has in all, a semaphore would never answer.
func TestABatchIsStoredThoughItsLikelySizeChanges(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	calls := 0
	growing := func(third) int {
		if calls++; calls <= 2 {
			return 1
		}
		return shareBytes
	}
	results := writeInShares(ctx, new(shares).of("shop"), runWriter(t, new([]int), 0), make([]third, 3), growing)
	require.Equal(t, make([]Result, 3), results)
}
