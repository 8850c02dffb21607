// Package manage is what people ask of the engine: publish, search, replay, erase, and look after endpoints, keys and tenants.
// The API and the dashboard are two faces of it.
package manage

import (
	"sync"

	"github.com/hookqueue/hookqueue/producer/internal/admission"
	"github.com/hookqueue/hookqueue/producer/internal/intake"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/shape"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Manager carries out the use cases. Each takes its caller, and checks the scope before anything else;
// reach.go holds the caller to its tenant.
// Its errors are a *ScopeError, a *Refusal, a *RateError, store.ErrNotFound, a *store.RowError, or a database that is away.
type Manager struct {
	cfg       config.Config
	store     *store.Store
	transport broker.Transport
	intake    *intake.Intake
	poller    *admission.Poller
	shaper    *shape.Shaper

	adminHash string
	keys      recent[store.Key]
	tenants   recent[webhook.Tenant]
	quotas    sync.Map // an *allowance for each tenant that has a publish_rate
	queues    queueCache
	counts    *countCache
}

// New makes a manager. The administrator's token is in the settings.
func New(cfg config.Config, st *store.Store, transport broker.Transport, in *intake.Intake, poller *admission.Poller) *Manager {
	return &Manager{
		cfg: cfg, store: st, transport: transport, intake: in, poller: poller, shaper: shape.New(),
		adminHash: hashToken(cfg.APIToken), counts: newCountCache(),
	}
}

// Close ends the processes that checked and previewed scripts.
func (m *Manager) Close() { m.shaper.Close() }

// Loaded reports whether the tables have been found in order. Until then, no use case can succeed.
func (m *Manager) Loaded() bool { return m.store.Loaded() }
