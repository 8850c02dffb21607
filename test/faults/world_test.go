package faults

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

const (
	lease   = 3 * time.Second
	timeout = 5 * time.Second
	// The schedule's whole time must outlast a fault, or two failures around one would rightly disable an endpoint.
	// So the last delay is long, and hasten cuts it short.
	retryDelays   = "300ms,300ms,1s,1h"
	shortestDelay = 300 * time.Millisecond
	maxAttempts   = 5
	lightLoad     = 80
)

// A world is one installation, its links, a receiver and a ledger.
type world struct {
	*rig.Site
	t        *testing.T
	ledger   *ledger
	receiver *receiver
	// A serve process is in both lists.
	producers, consumers []*node

	producersToDatabase, consumersToDatabase, toBroker *link
	toReceivers                                        []*link

	// tokenServer is started by startLoadWithTenants.
	tokenServer *rig.Receiver

	dice     *rand.Rand
	stopLoad func()
	// The load's lanes share publishing, so locking it pauses the load.
	publishing sync.RWMutex
	// lastWaits says when hasten first saw each row in its last delay. The time is zero once it has cut that short.
	lastWaits  map[string]time.Time
	nextHasten time.Time
	// lastAudited is the id of the newest row that an audit has seen.
	lastAudited int64
}

// A node is a place for a process: a restart keeps its role, settings and addresses.
type node struct{ *rig.Engine }

// newWorld starts no engine.
func newWorld(t *testing.T, stack rig.Stack, more ...rig.Settings) *world {
	t.Helper()
	w := &world{t: t, ledger: newLedger(), dice: rand.New(rand.NewPCG(seed, 0)), stopLoad: func() {}, lastWaits: map[string]time.Time{}}
	w.receiver = newReceiver(t, w.ledger)
	w.Site = rig.NewSite(t, stack, rig.Settings{"LEASE": lease.String(), "TIMEOUT": timeout.String(), "RETRY_DELAYS": retryDelays}.With(more...))
	if stack.MySQL != nil {
		w.producersToDatabase, w.consumersToDatabase = newLink(t, stack.MySQL.Addr), newLink(t, stack.MySQL.Addr)
	}
	if stack.Rabbit != nil {
		w.toBroker = newLink(t, stack.Rabbit.Addr)
		w.Settings["AMQP_URL"] = strings.Replace(stack.Rabbit.URL(), stack.Rabbit.Addr, w.toBroker.Listen, 1)
	}
	return w
}

// busyWorld is a producer and two consumers, or one serve where there is no broker, under a light load.
func busyWorld(t *testing.T, stack rig.Stack, more ...rig.Settings) *world {
	t.Helper()
	w := newWorld(t, stack, more...)
	if stack.Rabbit == nil {
		w.spawn("serve")
	} else {
		w.spawn("producer", "consumer", "consumer")
	}
	w.startLoad()
	return w
}

func (w *world) spawn(roles ...string) {
	for _, role := range roles {
		settings, way := rig.Settings{}, w.producersToDatabase
		if role == "consumer" {
			way = w.consumersToDatabase
		}
		if way != nil {
			settings["DATABASE_URL"] = "mysql://root@" + way.Listen + "/" + w.Database
		}
		n := &node{w.Spawn(w.t, role, settings)}
		if role != "consumer" {
			w.producers = append(w.producers, n)
		}
		if role != "producer" {
			w.consumers = append(w.consumers, n)
		}
	}
}

func (w *world) respawn(n *node, more ...rig.Settings) {
	n.Engine = w.Spawn(w.t, n.Role, n.Settings.With(more...))
}

func (w *world) oneOf(nodes []*node) *node { return nodes[w.dice.IntN(len(nodes))] }

func (w *world) nodes() []*node { return slices.Compact(slices.Concat(w.producers, w.consumers)) }

// startLoad registers the endpoints, starts a light load, and returns once every consumer is at work.
func (w *world) startLoad() {
	w.t.Helper()
	w.publish(w.subscribe(), lightLoad)
	w.awaitRecovery()
}

func (w *world) subscribe() load {
	w.t.Helper()
	l := load{ledger: w.ledger, hosts: w.receiver.hosts, db: w.impatientDB(), bulk: 1}
	for _, producer := range w.producers {
		require.NoError(w.t, producer.AwaitReady())
		l.apis = append(l.apis, producer.Client)
	}
	w.createEndpoints(l, rig.Secret)
	return l
}

func (w *world) createEndpoints(l load, secret string) {
	w.t.Helper()
	for n, url := range l.endpointURLs() {
		endpoint := rig.JSON{"url": url, "event_types": subscriptions[n : n+1], "secret": secret}
		maps.Copy(endpoint, w.rulesOf(endpointPaths[l.tenant][n]))
		l.apis[0].Call(w.t, http.StatusCreated, "POST /v1/endpoints", endpoint)
	}
}

func (w *world) publish(l load, perSecond int) {
	ctx, cancel := context.WithCancel(w.t.Context())
	var running sync.WaitGroup
	running.Go(func() { l.run(ctx, perSecond, w.publishing.RLocker()) })
	w.stopLoad = func() {
		cancel()
		running.Wait()
	}
}

// impatientDB turns waiting into an error: at once for a row lock (MySQL's least is a second), and after two seconds
// for the table's lock, which a migration may take for one.
func (w *world) impatientDB() *sql.DB {
	if w.MySQL == nil {
		return w.DB
	}
	db, err := sql.Open("mysql", fmt.Sprintf("root@tcp(%s)/%s?interpolateParams=true&innodb_lock_wait_timeout=0&lock_wait_timeout=2", w.MySQL.Addr, w.Database))
	require.NoError(w.t, err)
	w.t.Cleanup(func() { _ = db.Close() })
	return db
}

// awaitRecovery waits until each consumer delivers anew, so that a healthy one cannot hide one that is stuck.
func (w *world) awaitRecovery() {
	w.t.Helper()
	logs := logsFromNow(w.consumers)
	for i, consumer := range w.consumers {
		rig.Eventually(w.t, fmt.Sprintf("%s %d delivers again", consumer.Role, consumer.PID()), func() bool {
			w.requireRunning()
			return strings.Count(logs[i](), `"msg":"delivered"`) >= 5
		})
	}
}

func logsFromNow(nodes []*node) (logs []func() string) {
	for _, n := range nodes {
		logs = append(logs, n.LogFromNow())
	}
	return logs
}

// expectInLog gives a function that waits until a process has logged the words anew. That shows that a fault has hit.
func (w *world) expectInLog(words string) (await func()) {
	logs := logsFromNow(w.nodes())
	return func() {
		w.t.Helper()
		rig.Eventually(w.t, "a process logs: "+words, func() bool {
			return slices.ContainsFunc(logs, func(log func() string) bool { return strings.Contains(log(), words) })
		})
	}
}

func (w *world) requireRunning() {
	w.t.Helper()
	for _, n := range w.nodes() {
		require.True(w.t, n.Running(), "%s %d ended by itself", n.Role, n.PID())
	}
}

// awaitAccepted waits until the load has had that many more webhooks accepted.
func (w *world) awaitAccepted(more int) {
	w.t.Helper()
	goal := w.ledger.acceptedSoFar() + more
	rig.Eventually(w.t, "publishing succeeds", func() bool { return w.ledger.acceptedSoFar() >= goal })
}
