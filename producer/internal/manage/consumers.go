package manage

import (
	"context"

	"github.com/hookqueue/hookqueue/shared/store"
)

// Consumers lists the live ones.
func (m *Manager) Consumers(ctx context.Context) ([]store.Consumer, error) {
	return m.store.Consumers(ctx)
}
