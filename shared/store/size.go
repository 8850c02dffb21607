package store

import (
	"context"
	"iter"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
)

// InnoDB reads a row's whole payload each time it locks the row, so a batch of large ones would outlast any time-out.
// Work is therefore cut by bytes as well as by rows. The column payload_size tells them without reading the payload.
const (
	// SmallPayload is the most bytes that come with a claim or a list, so that a Batch of them is at most 16 MiB.
	// Larger payloads are read when their turn comes.
	SmallPayload = 32 << 10
	// MostLargeBytes is how much of those one consumer holds at once: 16 of the default largest size.
	MostLargeBytes = 64 << 20
	// largestStatement is half the smallest default max_allowed_packet, since escaping can double a text.
	largestStatement = 2 << 20
	// rowOverhead is the length of a row's numbers and SQL in an INSERT, rounded up.
	rowOverhead = 256
)

// Sized is something that costs a statement about so many bytes, written or read.
type Sized interface{ Size() int }

// TotalSize adds up the items' sizes.
func TotalSize[T Sized](items []T) (total int) {
	for _, item := range items {
		total += item.Size()
	}
	return total
}

// Holds reports that one statement can take so many bytes.
func (l Limits) Holds(bytes int) bool { return bytes <= l.Statement }

// Fit says how many of the items, at least one, go into one statement.
func Fit[T Sized](limits Limits, items []T) int {
	size := 0
	for i, item := range items {
		size += item.Size()
		if i == Batch || i > 0 && !limits.Holds(size) {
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

// LargeBytes is the size of a large payload, and zero for a small one.
func LargeBytes(size int) int {
	if size <= SmallPayload {
		return 0
	}
	return size
}

// HasRoom says whether so many consumers can hold more large bytes, beside their destination's own and those of all.
// One destination gets a quarter.
func HasRoom(more, own, all, consumers int) bool {
	within := func(used, limit int) bool { return used == 0 || used+more <= limit*consumers }
	return more == 0 || within(all, MostLargeBytes) && within(own, MostLargeBytes/4)
}

// sizedRow is what must be known of a row before it is changed by its id alone.
type sizedRow struct {
	id   int64
	size int
	key  key
}

func (r sizedRow) Size() int           { return r.size }
func sizedRowID(r sizedRow) int64      { return r.id }
func sizedRowFields(r *sizedRow) []any { return []any{&r.id, &r.size, &r.key} }

var selectSizes = define("selectSizes", `
	SELECT id, payload_size, COALESCE(ordering_key, '') FROM {queue} {by_id} WHERE id IN (:ids)`)

// bySize calls change on runs of the rows that Fit. It returns the ordering keys that the rows had before.
func (s *Store) bySize(ctx context.Context, ids []int64, change func(ids []int64) error) (keys []key, err error) {
	for chunk := range slices.Chunk(ids, Batch) {
		rows, err := collect(ctx, s, s.reader, sizedRowFields, s.bind(selectSizes, args{"ids": chunk}))
		if err != nil {
			return keys, err
		}
		for run := range Split(s.Limits(), rows) {
			if err := change(batch.Map(run, sizedRowID)); err != nil {
				return keys, err
			}
			keys = append(keys, batch.Map(run, func(r sizedRow) key { return r.key })...)
		}
	}
	return keys, nil
}

// updateBySize is update for rows whose sizes admission has not checked. It advances the keys that the step may have freed.
func (s *Store) updateBySize(ctx context.Context, step Step, st *statement, ids []int64, named args) (matched int, err error) {
	keys, err := s.bySize(ctx, ids, func(ids []int64) error {
		n, err := s.update(ctx, step, st, ids, named)
		matched += n
		return err
	})
	if err != nil {
		return matched, err
	}
	return matched, s.advanceKeys(ctx, keys)
}
