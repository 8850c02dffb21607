package script

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// roles are programs that a test starts, by name, in a process of their own.
var roles = map[string]func(){}

func TestMain(m *testing.M) {
	RunIfChild()
	if role := roles[os.Getenv("SCRIPT_TEST_ROLE")]; role != nil {
		role()
		return
	}
	m.Run()
}

const (
	passes = `function handler(w) {}`
	loops  = `function handler(w) { for (;;) {} }`
	// The engine looks at its clock once in thousands of steps, and here each step is long.
	loopsInBuiltIn = `function handler(w) { console.log("looping"); const s = "a".repeat(4e6); for (;;) s.toUpperCase() }`
	counts         = `let n = 0; function handler(w) { w.body = String(++n) }`
)

func sample() *Webhook {
	return &Webhook{Method: "POST", URL: "https://example.com/", Payload: []byte(`{"id":4}`)}
}

func newPool(t *testing.T) *Pool {
	p := NewPool()
	t.Cleanup(p.Close)
	return p
}

func body(t *testing.T, p *Pool, owner int64, source string) string {
	t.Helper()
	result, err := p.Run(t.Context(), Script{Owner: owner, Source: source}, sample())
	require.NoError(t, err)
	return string(result.Content)
}

func fault(t *testing.T, p *Pool, source string) (*Error, []string) {
	t.Helper()
	result, err := p.Run(t.Context(), Script{Owner: 1, Source: source}, sample())
	var got *Error
	require.ErrorAs(t, err, &got)
	return got, result.Console
}

func idle(p *Pool) []*process {
	p.children.mu.Lock()
	defer p.children.mu.Unlock()
	return append([]*process(nil), p.children.idle...)
}
