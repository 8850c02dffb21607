package script

import (
	"cmp"
	_ "embed"
	"errors"
	"strings"
	"time"

	"modernc.org/quickjs"
)

//go:embed prelude.js
var prelude string

// probeText is too long for the blocks of up to 512 bytes that QuickJS keeps at hand, so making it consults the memory limit.
var probeText = strings.Repeat(" ", 600)

// vm is one owner's script, in a runtime of its own. No module loader is set, so JavaScript reaches no file and no network.
type vm struct {
	script Script
	js     *quickjs.VM
	handle quickjs.Value // the function that prelude.js gives
	loaded bool
	now    *outcome // of the call that is running
}

// newVM panics where no script is to blame. The parent then sees a child that died, and starts another.
func newVM(s Script) *vm {
	v := &vm{script: s, js: must(quickjs.NewVM())}
	v.js.SetMemoryLimit(memoryLimit)
	tell := func(args []any) (any, error) {
		v.now.told(args)
		return nil, nil
	}
	if err := v.js.RegisterHostFunc("tell", tell); err != nil {
		panic(err)
	}
	// Through eval, the prelude's lines get another file name than the script's in a stack trace.
	v.handle = must(v.js.CallValue("eval", prelude))
	return v
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (v *vm) run(c call, log func(string)) reply {
	v.now = &outcome{webhook: c.Webhook, log: log}
	defer func() { v.now = nil }()
	deadline := time.Now().Add(c.Budget)
	err := v.steps(c.Webhook, deadline)

	thrown, _ := errors.AsType[*quickjs.Error](err)
	if thrown == nil {
		thrown = new(quickjs.Error)
	}
	switch {
	case (err != nil || !v.now.succeeded()) && time.Now().After(deadline):
		return stopped(ofTime, 0) // Its stack trace names a line that ran before the loop.
	case err != nil:
		return threw(err.Error(), thrown.Stack)
	case !v.now.reply.Done:
		return failed(0, "the handler waits for a promise that never ends; a script has no timers and no network")
	default:
		return v.now.reply
	}
}

// steps loads the script if need be, calls its handler, and runs what promises have queued.
func (v *vm) steps(w *Webhook, deadline time.Time) error {
	// Each step starts the engine's clock again, and with 0 it would have none.
	arm := func() { _ = v.js.SetEvalTimeout(max(time.Until(deadline), 1)) }
	if !v.loaded {
		arm()
		last, err := v.js.EvalValue(v.script.Source, quickjs.EvalGlobal)
		if err != nil {
			return err
		}
		last.Free()
		v.loaded = true
	}
	var args []any
	if w != nil {
		args = []any{w.ID, w.EventType, w.Attempt, w.Method, w.URL, string(w.Payload), hasLongNumber(w.Payload), maxResult(w.Payload)}
	}
	arm()
	_, callErr := v.handle.Call(quickjs.UndefinedValue, args...)
	arm()
	_, jobsErr := v.js.ExecutePendingJobs()
	return cmp.Or(callErr, jobsErr)
}

// holdsUnder tries the limit, since the engine does not tell how much memory it holds.
func (v *vm) holdsUnder(size uintptr) bool {
	v.js.SetMemoryLimit(size)
	defer v.js.SetMemoryLimit(memoryLimit)
	value, err := v.js.NewString(probeText)
	if err != nil {
		return false
	}
	defer value.Free()
	_, err = value.Any()
	return err == nil
}

func (v *vm) close() {
	v.handle.Free()
	_ = v.js.Close()
}
