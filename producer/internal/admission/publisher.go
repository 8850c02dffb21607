package admission

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// Grace is how long a stopping producer may take to finish a write that admits rows, and again to publish them.
	// Cut short, they would wait out a lease. Both fit into the ten seconds that Docker allows.
	Grace = 3 * time.Second
	// localClaimTimeout is short because a message inside a process is lost only with the process.
	localClaimTimeout = 2 * time.Second
)

// Publisher sends a message for each admitted row. Nobody waits for it, so a blocked broker cannot hold up a 202.
type Publisher struct {
	QueueWatch *QueueWatch

	store     *store.Store
	transport broker.Transport
	link      *loop.Link
	lease     time.Duration
	posted    loop.Signal

	mu   sync.Mutex
	rows []store.Candidate // the windows bound them
	pace pace
}

// NewPublisher makes one, for a broker and the link that watches it.
func NewPublisher(st *store.Store, transport broker.Transport, link *loop.Link, lease time.Duration) *Publisher {
	return &Publisher{QueueWatch: newQueueWatch(transport), store: st, transport: transport, link: link, lease: lease, posted: loop.NewSignal()}
}

// Up reports that the broker answers, and has a consumer. Nothing should be admitted otherwise.
func (p *Publisher) Up() bool { return p.link.Up() && p.QueueWatch.Consumers() > 0 }

// ClaimTimeout is how long a message may take before it counts as lost. It is the lease of an admitted row.
func (p *Publisher) ClaimTimeout() time.Duration {
	if p.transport.Durable() {
		return p.lease
	}
	return localClaimTimeout
}

// Admit admits due rows, and posts those that it got. Rows that SQL has changed are sorted afresh instead.
func (p *Publisher) Admit(ctx context.Context, due []store.Candidate) error {
	ctx, done := loop.Linger(ctx, Grace)
	defer done()
	byChanged := batch.Group(due, store.Candidate.Changed)
	for rows := range slices.Chunk(byChanged[false], store.Batch) {
		admitted, err := p.store.Admit(ctx, rows, p.ClaimTimeout())
		if err != nil {
			return err
		}
		overdue := batch.Keep(admitted, func(c store.Candidate) bool { return c.InBroker })
		telemetry.Rescues.Add(float64(len(overdue)))
		p.Post(admitted)
	}
	return p.store.Unsort(ctx, store.CandidateIDs(byChanged[true]))
}

// Post takes rows that have just been admitted.
func (p *Publisher) Post(admitted []store.Candidate) {
	telemetry.Admitted.Add(float64(len(admitted)))
	p.Repost(admitted)
}

// Repost takes admitted rows whose message was lost.
func (p *Publisher) Repost(rows []store.Candidate) {
	if len(rows) == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rows = append(p.rows, rows...)
	p.pace.note(len(rows), time.Now())
	p.posted.Raise()
}

// Busy reports that delivery is using much of the database, so that what can wait should.
func (p *Publisher) Busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Now().Before(p.pace.busyUntil)
}

// Run publishes until ctx ends, and then what is left. It declares the queues at start.
func (p *Publisher) Run(ctx context.Context) error {
	lingering, done := loop.Linger(ctx, Grace)
	defer done()
	err := p.link.Repeat(ctx, p.posted, func(ctx context.Context) (time.Duration, error) {
		if err := p.transport.Connect(ctx); err != nil {
			p.withdraw(lingering, p.takeAll())
			return 0, err
		}
		if err := p.pass(lingering); err != nil {
			return 0, err
		}
		return p.QueueWatch.askIfDue(ctx)
	})
	_ = p.pass(lingering)
	return err
}

func (p *Publisher) pass(ctx context.Context) error {
	rows := p.takeAll()
	if len(rows) == 0 {
		return nil
	}
	defer batch.Rest(len(rows))
	return p.publish(ctx, rows, message)
}

func (p *Publisher) publish(ctx context.Context, rows []store.Candidate, as func(store.Candidate) broker.Message) error {
	err := p.transport.Publish(ctx, batch.Map(rows, as), p.QueueWatch.Consumers())
	if err != nil {
		p.withdraw(ctx, rows)
	}
	return err
}

func (p *Publisher) takeAll() (rows []store.Candidate) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rows, p.rows = p.rows, nil
	return rows
}

// withdraw returns rows to the table. If that fails too, their lease runs out and they are published again.
func (p *Publisher) withdraw(ctx context.Context, rows []store.Candidate) {
	for chunk := range slices.Chunk(rows, store.Batch) {
		_ = p.store.Withdraw(ctx, chunk)
	}
}

func message(c store.Candidate) broker.Message {
	return broker.Message{
		ID: c.ID, Ticket: c.Ticket, Attempt: c.Attempts + 1, Destination: webhook.AddressOf(c.URL), LargeBytes: store.LargeBytes(c.Size),
		Nonce: c.Nonce, EventType: c.EventType,
	}
}
