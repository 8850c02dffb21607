package script

import (
	"errors"
	"fmt"
	"time"
)

// The limits that docs/scripts.md promises.
const (
	MaxSource   = 64 << 10
	timeLimit   = time.Second
	memoryLimit = 64 << 20
)

// These bound what a call gives back, so that no script can fill the parent's memory.
const (
	maxConsoleLines = 50      // a screenful
	maxLine         = 2000    // bytes of a console line or an error; a typical payload fits
	spareResult     = 1 << 20 // with the default 64 requests open to an endpoint, 64 MiB in all
)

// maxResult leaves room for a large payload to grow by escaping.
func maxResult(payload []byte) int { return 2*len(payload) + spareResult }

// Script is the source of an endpoint's script. One whose Owner is 0 gets a fresh VM for each call.
type Script struct {
	Owner  int64
	Tenant string // empty for the installation's own
	Source string
}

// Webhook is what a handler is given.
type Webhook struct {
	ID, EventType string
	Attempt       int
	Method, URL   string
	Payload       []byte
}

// Kind says what the Content of a result is.
type Kind string

// The kinds, as prelude.js names them.
const (
	SamePayload Kind = "same" // no content: the payload is as it was
	NewPayload  Kind = "payload"
	Body        Kind = "body"
)

// Result is the webhook as the handler left it. Only its types and its size have been checked.
type Result struct {
	Method, URL string
	Headers     map[string]string
	Cancel      bool
	Kind        Kind
	Content     []byte
	Console     []string
}

// Error is the script's own fault.
type Error struct {
	Line    int // from 1; 0 where no line is to blame
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// ErrBusy says that no child was free in time. The script has had no effect.
var ErrBusy = errors.New("every process that runs scripts is busy; try again")

const (
	tooSlow   = "the script ran for more than 1 second; look for a loop that does not end"
	tooHungry = "the script used more than 64 MiB of memory; look for a list or a text that keeps growing"
	crashed   = "the script crashed the process that ran it; look for very deep nesting or very large values"
)

// call goes from the parent to a child.
type call struct {
	Script  Script
	Webhook *Webhook // nil only loads the script
	Budget  time.Duration
}

// reply goes back. A child sends an empty one when it is ready. For a call it sends one for each console line,
// at once, so that the lines outlive a child that is killed; and then one that is Done.
type reply struct {
	Line string

	Done   bool
	Result Result
	Fault  *Error
	Passed limit
}

// limit is the one that stopped a call, if any did.
type limit int

const (
	noLimit limit = iota
	ofTime
	ofMemory
	ofProcess // the child died
)

func stopped(by limit, line int) reply {
	message := map[limit]string{ofTime: tooSlow, ofMemory: tooHungry, ofProcess: crashed}[by]
	return reply{Done: true, Passed: by, Fault: &Error{Line: line, Message: message}}
}
