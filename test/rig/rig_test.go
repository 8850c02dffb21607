package rig

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAServerDiesWithTheProgramThatStartedIt(t *testing.T) {
	if os.Getenv("HQ_DOOMED") != "" {
		addr := FreeAddr()
		server, err := Spawn(exec.Command("epmd", "-address", "127.0.0.1", "-port", portOf(addr)))
		require.NoError(t, err)
		require.NoError(t, server.Await(func() error { return dial(addr) }))
		fmt.Println(addr)
		time.Sleep(Patience)
		return
	}
	doomed := exec.Command(os.Args[0], "-test.run", t.Name())
	doomed.Env = append(os.Environ(), "HQ_DOOMED=1")
	output, err := doomed.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, doomed.Start())
	lines := bufio.NewScanner(output)
	require.True(t, lines.Scan())
	addr := lines.Text()
	require.NoError(t, dial(addr))

	require.NoError(t, doomed.Process.Kill())
	require.Error(t, doomed.Wait())

	Eventually(t, "the server is gone", func() bool { return dial(addr) != nil })
}
