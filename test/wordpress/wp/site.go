package wp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

// Password belongs to the user "admin" of every site.
const Password = "password-of-the-test-administrator"

// deprecations are many when WordPress is older than PHP, and would hide the cause of a failure.
var deprecations = regexp.MustCompile(`.*PHP Deprecated.*\n`)

// Constants go into wp-config.php. HQ_PREFIX is the table prefix.
type Constants map[string]any

// A Site is one installation, with plain permalinks and no cron of its own.
type Site struct {
	Dir      string
	Addr     string
	Database string

	core      *Core
	constants Constants
	servers   []*rig.Process
}

// Install makes a site in the given database. It has no plugin and no web server yet.
func (c *Core) Install(database string, constants Constants) (*Site, error) {
	dir, err := os.MkdirTemp(c.dir, "site-")
	if err != nil {
		return nil, err
	}
	s := &Site{Dir: dir, Addr: rig.FreeAddr(), Database: database, core: c}
	s.constants = Constants{"DB_HOST": c.MySQL.Addr, "DB_NAME": database, "HQ_PREFIX": "wp_", "HQ_ADDRESS": s.Addr}
	if err := errors.Join(
		s.Define(constants),
		place("offline.php", s.Content("mu-plugins/offline.php")),
		write(s.Content("plugins/index.php"), ""),
		write(s.Content("themes/bare/style.css"), "/* Theme Name: bare */"),
		write(s.Content("themes/bare/index.php"), "<?php wp_head(); wp_footer();"),
	); err != nil {
		return nil, err
	}
	_, err = s.php(`define('WP_INSTALLING', true); define('WP_SITEURL', 'http://`+s.Addr+`');`,
		`require ABSPATH . 'wp-admin/includes/upgrade.php';
		wp_install('Test', 'admin', 'admin@example.test', false, '', '`+Password+`');`)
	if err == nil && c.cache != nil {
		err = c.cache.addTo(s)
	}
	return s, err
}

// URL is the site's home, with no slash at its end.
func (s *Site) URL() string { return "http://" + s.Addr }

// Content gives a path below wp-content.
func (s *Site) Content(path string) string { return filepath.Join(s.Dir, "wp-content", path) }

// REST is a client of the REST API, as the administrator. Routes are like "POST /wp/v2/posts&force=true".
func (s *Site) REST() rig.Client {
	return rig.Client{URL: s.URL() + "/index.php?rest_route=", Header: http.Header{"X-Test-User": {"1"}}}
}

// Define adds or changes constants.
func (s *Site) Define(constants Constants) error {
	maps.Copy(s.constants, constants)
	var config strings.Builder
	for name, value := range s.constants {
		fmt.Fprintf(&config, "define('%s', %#v);\n", name, value)
	}
	return s.writePHP(filepath.Join(s.Dir, "config.php"), config.String())
}

// MustUse adds code that every request runs, or replaces the code of that name.
func (s *Site) MustUse(name, code string) error {
	return s.writePHP(s.Content("mu-plugins/"+name+".php"), code)
}

// Activate unpacks the plugin's zip and activates it; in a network, for all sites.
func (s *Site) Activate() error {
	if err := run("unzip", "-q", s.core.Zip, "-d", s.Content("plugins")); err != nil {
		return err
	}
	return s.activate("hookqueue/hookqueue.php")
}

func (s *Site) activate(mainFile string) error {
	_, err := s.PHP(`require_once ABSPATH . 'wp-admin/includes/plugin.php';
		$result = activate_plugin('` + mainFile + `', '', is_multisite());
		if (is_wp_error($result)) { throw new Exception($result->get_error_message()); }`)
	return err
}

// PHP runs code in a process of its own with WordPress loaded, and gives what it printed.
func (s *Site) PHP(code string) (string, error) { return s.php("", code) }

func (s *Site) php(before, code string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "php", append(s.core.phpOptions(), "-d", "opcache.file_cache_only=1")...)
	cmd.Env = append(os.Environ(), "HQ_SITE="+s.Dir)
	cmd.Stdin = strings.NewReader(fmt.Sprintf("<?php %s require %q; %s", before, filepath.Join(s.core.root(), "wp-load.php"), code))
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("php: %w\n%.2000s\n%s\n%s", err, out, &complaints, deprecations.ReplaceAllString(s.Log(), ""))
	}
	return string(out), err
}

// Log is what PHP has complained of so far.
func (s *Site) Log() string {
	text, _ := os.ReadFile(filepath.Join(s.Dir, "debug.log"))
	return string(text)
}

// writePHP renames the file into place, since a request may be under way.
func (s *Site) writePHP(path, code string) error {
	if err := write(path+".new", "<?php\n"+code); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
