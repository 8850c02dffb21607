package faults

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// insertWithoutPause INSERTs as a busy WordPress does, until told to stop, on a connection that will not wait.
func (w *world) insertWithoutPause() (stop func()) {
	l := load{ledger: w.ledger, hosts: w.receiver.hosts, db: w.impatientDB()}
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		var slowest time.Duration
		for tick := range maxTicks {
			select {
			case <-done:
				w.t.Logf("the slowest of %d INSERTs took %s", tick, slowest.Round(time.Millisecond))
				return
			case <-time.After(5 * time.Millisecond):
			}
			began := time.Now()
			l.insertWebhook(tick)
			slowest = max(slowest, time.Since(began))
		}
	})
	stop = sync.OnceFunc(func() {
		close(done)
		running.Wait()
	})
	w.t.Cleanup(stop)
	return stop
}

// Every scenario's INSERTs refuse to wait. This one adds the statements that change many rows at once.
func TestInsertsNeverWaitOnOurLocks(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t), rig.Settings{"RETENTION": "2s"})
	stopInserting := w.insertWithoutPause()
	api := w.producers[0]
	endpoints := w.Strings(t, "SELECT id FROM wp_webhook_endpoints ORDER BY id")
	for i, endpoint := range endpoints {
		path := " /v1/endpoints/" + endpoint
		api.Call(t, http.StatusOK, "POST"+path+"/pause", nil)
		w.awaitAccepted(200)
		api.Call(t, http.StatusOK, "PATCH"+path, rig.JSON{"url": fmt.Sprint(w.receiver.hosts[i], "/moved"), "max_concurrency": 4})
		api.Call(t, http.StatusOK, "POST"+path+"/resume", nil)
		api.Call(t, http.StatusOK, "POST /v1/webhooks/retry", rig.JSON{"status": "completed"})
		w.awaitAccepted(200)
		api.Call(t, http.StatusOK, "POST /v1/webhooks/erase", rig.JSON{"url": w.receiver.hosts[i]})
		api.Call(t, http.StatusNoContent, "DELETE"+path, nil)
	}
	stopInserting()
	w.stopLoad()
	require.Empty(t, w.ledger.report.findings)
}

var leaveTransactionOpen = fault{"INSERTs left uncommitted", tables, 0, func(w *world) func() {
	l := load{ledger: w.ledger, hosts: w.receiver.hosts}
	hook, event := l.webhook(0, "", sqlPayload), l.event(2, "", sqlPayload)
	tx, err := w.DB.Begin()
	require.NoError(w.t, err)
	_, err = tx.Exec(`INSERT INTO wp_webhook_queue (url, payload) VALUES (?, ?); INSERT INTO wp_webhook_events (type, payload) VALUES (?, ?)`,
		hook.urls[0], hook.payload, event.eventType, event.payload)
	require.NoError(w.t, err)
	return func() {
		require.NoError(w.t, tx.Commit())
		w.ledger.settle(accepted, hook, event)
	}
}}

func TestAnOpenTransactionOfWordPressHoldsUpOnlyItsOwnRows(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	commit := leaveTransactionOpen.strike(w)
	w.awaitAccepted(lightLoad)
	w.stopLoad()
	w.awaitRest()
	commit()
	w.verify()
}
