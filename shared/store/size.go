package store

import (
	"context"
	"iter"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// InnoDB reads a row's whole payload each time it locks the row, so a batch of large ones would outlast any time-out.
// Work is therefore cut by bytes as well as by rows. The column payload_size tells them without reading the payload.
const (
	// SmallPayload is the most bytes that come with a claim or a list. Larger payloads are read when their turn comes.
	SmallPayload = 32 << 10
	// MostLargeBytes is how much of those one consumer holds at once.
	MostLargeBytes = 64 << 20
)

// Sized is something that costs a statement about so many bytes, written or read.
type Sized interface{ Size() int }

type sizedID struct {
	id   int64
	size int
}

func (r sizedID) Size() int        { return r.size }
func (r sizedID) rowID() int64     { return r.id }
func sizedFields(r *sizedID) []any { return []any{&r.id, &r.size} }

// Fit says how many of the items, at least one, go into one statement.
func Fit[T Sized](limits Limits, items []T) int {
	size := 0
	for i, item := range items {
		if size += item.Size(); i == Batch || i > 0 && size > limits.statement {
			return i
		}
	}
	return len(items)
}

// Split cuts the items into runs that Fit.
func Split[T Sized](limits Limits, items []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for rest := items; len(rest) > 0; {
			n := Fit(limits, rest)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// bySize calls change on runs of the rows that Fit, and adds up what it says.
func (s *Store) bySize(ctx context.Context, ids []int64, change func([]int64) (int, error)) (changed int, err error) {
	if len(ids) == 0 {
		return 0, nil
	}
	rows, err := collect(ctx, s, s.reader, sizedFields, "SELECT id, payload_size FROM {queue} {by_id} WHERE id IN "+list(ids))
	if err != nil {
		return 0, err
	}
	for run := range Split(s.Limits(), rows) {
		n, err := change(batch.Map(run, sizedID.rowID))
		if changed += n; err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// Bulk is the size of a large payload, and zero for a small one.
func Bulk(size int) int {
	if size <= SmallPayload {
		return 0
	}
	return size
}

// HasRoom says whether so many consumers can hold one more bulk, beside its destination's own and that of all.
// One destination gets a quarter.
func HasRoom(bulk, own, all, consumers int) bool {
	within := func(used, limit int) bool { return used == 0 || used+bulk <= limit*consumers }
	return bulk == 0 || within(all, MostLargeBytes) && within(own, MostLargeBytes/4)
}

// ProcessingBulk adds up the large payloads among each destination's admitted and claimed rows.
func (s *Store) ProcessingBulk(ctx context.Context) (map[webhook.DestinationID]int, error) {
	return s.sumProcessing(ctx, "SUM(CASE WHEN payload_size > ? THEN payload_size ELSE 0 END)", SmallPayload)
}
