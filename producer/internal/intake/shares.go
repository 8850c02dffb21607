package intake

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/hookqueue/hookqueue/shared/store"
)

// shareBytes is how much one tenant may have on its way into the table: 64 clients' events of 1 KiB, for five endpoints each.
// It takes about 30 ms to write, which is what a tenant's flood costs the others who share its commit.
const shareBytes = 512 << 10

// shares has a semaphore of shareBytes for each tenant that has published.
type shares struct{ byTenant sync.Map }

func (s *shares) of(tenant string) *semaphore.Weighted {
	share, _ := s.byTenant.LoadOrStore(tenant, semaphore.NewWeighted(shareBytes))
	return share.(*semaphore.Weighted)
}

// writeInShares writes the items in their order, as many at a time as the share holds, and at least one.
func writeInShares[T store.Sized](ctx context.Context, share *semaphore.Weighted, w *writer[T], items []T, size func(T) int) []Result {
	var results []Result
	for len(items) > 0 {
		n, bytes := fitInShare(items, size)
		if err := share.Acquire(ctx, int64(bytes)); err != nil {
			return append(results, failAll(items, err)...)
		}
		results, items = append(results, w.write(ctx, items[:n])...), items[n:]
		share.Release(int64(bytes))

		// After an error of the server, no item may overtake one that was not stored.
		if err := results[len(results)-1].Err; err != nil && !isOwnFault(err) {
			return append(results, failAll(items, err)...)
		}
	}
	return results
}

// fitInShare asks for each size only once, since the answer can change from one moment to the next.
func fitInShare[T any](items []T, size func(T) int) (n, bytes int) {
	for _, item := range items {
		more := min(size(item), shareBytes)
		if bytes+more > shareBytes {
			break
		}
		n, bytes = n+1, bytes+more
	}
	return n, bytes
}

// isOwnFault reports an item that the database refuses, whatever became of the others.
func isOwnFault(err error) bool {
	fault, isRows := errors.AsType[*store.RowError](err)
	return isRows && !fault.Locked
}
