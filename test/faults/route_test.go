package faults

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

// These faults are on the engine's way to a receiver. They need startLoadWithTenants.
var (
	killScripts = fault{"SIGKILL of script processes", consumers, failedScripts, func(w *world) func() {
		var children []int
		rig.Eventually(w.t, "a script has run", func() bool {
			children = w.scriptProcesses()
			return len(children) > 0
		})
		// A call takes under a millisecond. One that is given to a frozen process is sure to be cut short.
		signalAll(children, syscall.SIGSTOP)
		time.Sleep(200 * time.Millisecond)
		signalAll(w.scriptProcesses(), syscall.SIGKILL)
		return func() { signalAll(w.scriptProcesses(), syscall.SIGKILL) }
	}}
	failTokenServer = fault{"token server failing", receivers, spentAttempts, func(w *world) func() {
		awaitFailure := w.expectInLog("answered HTTP 503")
		w.tokenServer.Answer(rig.Statuses(http.StatusServiceUnavailable))
		awaitFailure()
		return func() { w.tokenServer.Answer(grantToken) }
	}}
)

const accessToken = "token-for-the-bistro"

// grantToken gives a token that expires at once, so that a fault of the server is soon felt.
func grantToken(w http.ResponseWriter, _ rig.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"access_token": %q, "token_type": "bearer", "expires_in": 1}`, accessToken)
}

// scriptProcesses gives the ids of the consumers' children.
func (w *world) scriptProcesses() (ids []int) {
	for _, consumer := range w.consumers {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", consumer.PID()))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				if id, err := strconv.Atoi(child); err == nil {
					ids = append(ids, id)
				}
			}
		}
	}
	return ids
}

func signalAll(ids []int, signal syscall.Signal) {
	for _, id := range ids {
		_ = syscall.Kill(id, signal)
	}
}
