package manage

import (
	"context"
	"errors"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
)

// Result is what became of one item that was published.
type Result struct {
	store.Receipt
	Err error
}

// writer lets concurrent publishers share one INSERT.
type writer[T store.Sized] struct {
	store   *store.Store
	insert  func(context.Context, []T) ([]store.Receipt, error)
	waiting chan request[T]
}

type request[T store.Sized] struct {
	items   []T
	gaveUp  func() error
	results chan []Result
}

func newWriter[T store.Sized](st *store.Store, insert func(context.Context, []T) ([]store.Receipt, error)) *writer[T] {
	return &writer[T]{store: st, insert: insert, waiting: make(chan request[T], store.Batch)}
}

// write stores the items in their order, and returns after the commit.
func (w *writer[T]) write(ctx context.Context, items []T) []Result {
	r := request[T]{items, ctx.Err, make(chan []Result, 1)}
	select {
	case w.waiting <- r:
	case <-ctx.Done():
	}
	select {
	case results := <-r.results:
		return results
	case <-ctx.Done():
		return failAll(items, ctx.Err())
	}
}

func (w *writer[T]) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-w.waiting:
			requests := batch.Keep(batch.Gather(first, w.waiting, store.Batch), func(r request[T]) bool { return r.gaveUp() == nil })
			var items []T
			for _, r := range requests {
				items = append(items, r.items...)
			}
			results := w.insertAll(ctx, items)
			for _, r := range requests {
				r.results <- results[:len(r.items)]
				results = results[len(r.items):]
			}
		}
	}
}

// insertAll stops at an outage, so that no item overtakes an earlier one. An item that the database refuses fails alone.
func (w *writer[T]) insertAll(ctx context.Context, items []T) []Result {
	results := make([]Result, 0, len(items))
	for singly := 0; len(items) > 0; {
		n := 1
		if singly <= 0 {
			n = store.Fit(w.store.Limits(), items)
		}
		switch receipts, err := w.insert(ctx, items[:n]); {
		case err == nil:
			for _, receipt := range receipts {
				results = append(results, Result{Receipt: receipt})
			}
		case !errors.Is(err, store.ErrRefused):
			return append(results, failAll(items, err)...)
		case n > 1:
			singly = n
			continue
		default:
			results = append(results, Result{Err: refusedBy("payload", err)})
		}
		items, singly = items[n:], singly-n
	}
	return results
}

func failAll[T any](items []T, err error) []Result {
	return batch.Map(items, func(T) Result { return Result{Err: err} })
}
