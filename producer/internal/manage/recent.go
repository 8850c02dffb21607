package manage

import (
	"sync"
	"time"
)

// cacheTime is how long another producer may still take a key that was revoked, or a tenant's old settings.
const cacheTime = 2 * time.Second

// recent spares each request a query. It holds only things that exist, so wrong ids cannot fill it.
type recent[T any] struct{ sync.Map }

type cached[T any] struct {
	value T
	until time.Time
}

func (r *recent[T]) get(id string, read func() (T, error)) (T, error) {
	if entry, found := r.Load(id); found && time.Now().Before(entry.(cached[T]).until) {
		return entry.(cached[T]).value, nil
	}
	value, err := read()
	if err == nil {
		r.Store(id, cached[T]{value, time.Now().Add(cacheTime)})
	}
	return value, err
}
