// Package wp runs real WordPress sites behind nginx and PHP-FPM, privately and on loopback.
package wp

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/hookqueue/hookqueue/test/rig"
)

//go:embed files
var files embed.FS

// Core is what all sites share: a copy of WordPress, the plugin's zip and a database server.
type Core struct {
	MySQL *rig.MySQL
	Zip   string

	dir   string
	cache *objectCache
}

// NewCore copies Debian's WordPress, or the tree that HQ_WORDPRESS names, and packs the plugin.
// HQ_REDIS_CACHE names a copy of the Redis Object Cache plugin, which then gives every site a persistent cache.
func NewCore(mysql *rig.MySQL) (*Core, error) {
	dir, err := os.MkdirTemp("", "hq-wordpress-")
	if err != nil {
		return nil, err
	}
	c := &Core{MySQL: mysql, Zip: filepath.Join(dir, "hookqueue-wordpress.zip"), dir: dir}
	c.cache, err = startObjectCache(os.Getenv("HQ_REDIS_CACHE"))
	if err := errors.Join(err, c.fill(cmp.Or(os.Getenv("HQ_WORDPRESS"), "/usr/share/wordpress"))); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Core) fill(source string) error {
	entries, err := os.ReadDir(source)
	if err != nil {
		return fmt.Errorf("WordPress is not installed; scripts/test installs it: %w", err)
	}
	// Debian's tree links to its other packages, hence -L.
	args := []string{"-RLp", "-t", c.root()}
	for _, entry := range entries {
		if name := entry.Name(); name != "wp-content" && name != "wp-config.php" && name != ".htaccess" {
			args = append(args, filepath.Join(source, name))
		}
	}
	return errors.Join(
		os.Mkdir(filepath.Join(c.dir, "opcache"), 0o755),
		place("wp-config.php", filepath.Join(c.root(), "wp-config.php")),
		run("cp", args...),
		run(filepath.Join(rig.Root(), "scripts", "plugin-zip"), c.Zip),
	)
}

// Close deletes the copy and the folders of all sites.
func (c *Core) Close() {
	if c.cache != nil {
		c.cache.server.Kill()
	}
	_ = os.RemoveAll(c.dir)
}

// On gives the same WordPress with another database server. Only the first is to be closed.
func (c *Core) On(mysql *rig.MySQL) *Core {
	other := *c
	other.MySQL = mysql
	return &other
}

func (c *Core) root() string { return filepath.Join(c.dir, "wordpress") }

// phpOptions let every process share compiled code, and notice at once when a test changes a file.
func (c *Core) phpOptions() []string {
	return []string{
		"-d", "opcache.enable_cli=1", "-d", "opcache.file_cache=" + filepath.Join(c.dir, "opcache"),
		"-d", "opcache.revalidate_freq=0",
	}
}

func place(name, path string) error {
	content, err := files.ReadFile("files/" + name)
	if err != nil {
		return err
	}
	return write(path, string(content))
}

func write(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

func run(program string, args ...string) error {
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}
