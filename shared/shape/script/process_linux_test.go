package script

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The parent prints the ids of an idle child and of one that loops, and waits to be killed.
func init() {
	roles["parent"] = func() {
		ctx := context.Background()
		waiting, looping := must(start(ctx, ctx)), must(start(ctx, ctx))
		_ = looping.calls.Encode(call{Script{Owner: 1, Source: loopsInBuiltIn}, sample(), timeLimit})
		_ = looping.replies.Decode(new(reply))
		fmt.Println(waiting.cmd.Process.Pid, looping.cmd.Process.Pid)
		_ = waiting.cmd.Wait()
	}
}

func requireEnds(t *testing.T, pid int) {
	t.Helper()
	require.Eventually(t, func() bool {
		// A killed process shows as a zombie while its other threads still hold the pipes.
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return err != nil || strings.Contains(string(status), "(zombie)") && strings.Contains(string(status), "Threads:\t1\n")
	}, 5*time.Second, 10*time.Millisecond)
}

func onlyChild(t *testing.T, p *Pool) *os.Process {
	t.Helper()
	require.Empty(t, idle(p), "a child started before a script needed one")
	body(t, p, 1, counts)
	return idle(p)[0].cmd.Process
}

func TestChildrenEndWithAParentThatIsKilled(t *testing.T) {
	t.Parallel()
	parent := exec.CommandContext(t.Context(), must(os.Executable()))
	parent.Env = []string{"SCRIPT_TEST_ROLE=parent"}
	out := must(parent.StdoutPipe())
	require.NoError(t, parent.Start())
	var waiting, looping int
	_, err := fmt.Fscan(out, &waiting, &looping)
	require.NoError(t, err)

	require.NoError(t, parent.Process.Kill())
	_ = parent.Wait()
	requireEnds(t, waiting)
	requireEnds(t, looping)
}

func TestAChildGetsNoSettings(t *testing.T) {
	t.Setenv("HOOKQUEUE_API_TOKEN", "secret")
	require.Empty(t, must(os.ReadFile(fmt.Sprintf("/proc/%d/environ", onlyChild(t, newPool(t)).Pid))))
}

func TestAChildEndsWhenIdleAndOnClose(t *testing.T) {
	p := newPool(t)
	child := onlyChild(t, p)
	p.children.idleLimit = time.Millisecond
	body(t, p, 1, counts)
	requireEnds(t, child.Pid)

	p = newPool(t)
	child = onlyChild(t, p)
	p.Close()
	require.NoDirExists(t, fmt.Sprintf("/proc/%d", child.Pid))
}

func TestAChildOutlivesTheSignalsThatStopItsParentGently(t *testing.T) {
	p := newPool(t)
	child := onlyChild(t, p)
	require.NoError(t, child.Signal(syscall.SIGTERM))
	require.NoError(t, child.Signal(syscall.SIGINT))
	require.Equal(t, "2", body(t, p, 1, counts))
}

func TestAChildThatDiedWhileIdleFailsNoScript(t *testing.T) {
	p := newPool(t)
	child := onlyChild(t, p)
	require.NoError(t, child.Kill())
	requireEnds(t, child.Pid)
	require.Equal(t, "1", body(t, p, 1, counts))
}
