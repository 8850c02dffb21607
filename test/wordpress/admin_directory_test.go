package wordpress

import (
	"archive/zip"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// These are the rules of wordpress.org's directory, as its Plugin Check applies them.
func TestTheZipFitsThePluginDirectory(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "plugin.zip")
	pack := exec.CommandContext(t.Context(), filepath.Join(rig.Root(), "scripts", "plugin-zip"), path)
	pack.Env = append(os.Environ(), "VERSION=v1.2.3")
	require.NoError(t, pack.Run())
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer archive.Close()

	text := func(name string) string {
		content, err := fs.ReadFile(archive, name)
		require.NoError(t, err)
		return string(content)
	}
	field := func(text, name string) string {
		found := regexp.MustCompile(`(?m)^(?: \* )?` + name + `: +(.+)$`).FindStringSubmatch(text)
		require.NotNil(t, found, name)
		return found[1]
	}
	plugin, readme := text("hookqueue/hookqueue.php"), text("hookqueue/readme.txt")

	require.Equal(t, []string{"1.2.3", "1.2.3"}, []string{field(plugin, "Version"), field(readme, "Stable tag")})
	for _, name := range []string{"License", "License URI", "Requires at least", "Requires PHP"} {
		require.Equal(t, field(plugin, name), field(readme, name))
	}
	require.True(t, strings.HasPrefix(readme, "=== "+field(plugin, "Plugin Name")+" ===\n"))
	require.Equal(t, "hookqueue", field(plugin, "Text Domain"))
	require.NotContains(t, plugin, "Update URI")
	require.Regexp(t, `^\d+\.\d+$`, field(readme, "Tested up to"))
	require.LessOrEqual(t, len(strings.Split(field(readme, "Tags"), ",")), 5)
	require.LessOrEqual(t, len(strings.Split(readme, "\n\n")[1]), 150, "the short description")
	require.Contains(t, readme, "== External services ==")

	for _, file := range archive.File {
		require.NotContains(t, file.Name, "/.", "a hidden file")
		if strings.HasSuffix(file.Name, ".php") && !strings.HasPrefix(file.Name, "hookqueue/includes/") {
			require.Regexp(t, `defined\( '(ABSPATH|WP_UNINSTALL_PLUGIN)' \) \|\| exit;`, text(file.Name), "%s runs when it is requested", file.Name)
		}
	}
}
