//go:build plugins

package wordpress

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// oldWordPress is what PHP says of a WordPress that is older than itself.
var oldWordPress = regexp.MustCompile(`Deprecated: .*/wp-includes/.*\n`)

func TestTheRealWPCLI(t *testing.T) {
	t.Parallel()
	require.NotEmpty(t, os.Getenv("HQ_PLUGINS"), "set HQ_PLUGINS to a folder that has WP-CLI's source, with its vendor folder, in wp-cli")
	program := filepath.Join(os.Getenv("HQ_PLUGINS"), "wp-cli", "bin", "wp")
	require.FileExists(t, program)

	s := newTenantSite(t)
	path := s.php(t, `echo ABSPATH;`)
	wpCLI := func(input string, args ...string) printed {
		var out, complaints strings.Builder
		cmd := exec.CommandContext(t.Context(), program, append(args, "--path="+path, "--allow-root")...)
		cmd.Env = append(os.Environ(), "HQ_SITE="+s.Dir, "HOME="+t.TempDir())
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaints
		_ = cmd.Run()
		return printed{out.String(), oldWordPress.ReplaceAllString(complaints.String(), ""), cmd.ProcessState.ExitCode()}
	}
	hookqueue := func(args ...string) printed { return wpCLI("", append([]string{"hookqueue"}, args...)...) }
	t.Log(wpCLI("", "cli", "version").Out)

	require.Equal(t, printed{Out: "Success: The engine has it.\n"}, wpCLI("\ufeff[\"piped\"]\r\n", "hookqueue", "send", "a.piped"))
	require.Equal(t, `["piped"]`, s.receiver.Next(t).Payload)
	s.awaitWebhooks(t)

	require.Regexp(t, `^id,type,subject,url,state,cause,attempts,created_at\n1,a.piped,,http://\S+,delivered,accepted,1,`, hookqueue("list", "--format=csv").Out)
	require.Regexp(t, `id\s+type.*\n1\s+a.piped`, hookqueue("list").Out)
	require.Equal(t, "a.piped\n", hookqueue("list", "--field=type").Out)
	require.Contains(t, hookqueue("status", "--format=yaml").Out, "health: good")
	require.Equal(t, "0\n", hookqueue("status", "--field=waiting").Out)
	require.Regexp(t, `(?s)flush\s+Hands.*list\s+Lists.*retry\s+Sends.*send\s+Sends.*status\s+Checks`, wpCLI("", "help", "hookqueue").Out)
	require.Contains(t, wpCLI("", "help", "hookqueue", "send").Out, "wp hookqueue send <url-or-type> [<payload>]")
	for _, wrong := range [][]string{{"retry"}, {"list", "--status=lost"}, {"status", "--colour=red"}} {
		require.Equal(t, 1, hookqueue(wrong...).Code, wrong)
	}

	tryCommands(t, s, hookqueue)
}
