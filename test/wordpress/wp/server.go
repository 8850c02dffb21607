package wp

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/hookqueue/hookqueue/test/rig"
)

// Serve starts four PHP-FPM workers, and nginx on the site's address. HQ_PHP_FPM names another php-fpm than Debian's.
func (s *Site) Serve() error {
	fpm, err := newest(cmp.Or(os.Getenv("HQ_PHP_FPM"), "/usr/sbin/php-fpm*"))
	if err != nil {
		return err
	}
	kinds := []string{"client_body", "fastcgi", "proxy", "scgi", "uwsgi"}
	if err := s.configure(map[string]any{"FPMAddr": rig.FreeAddr(), "TempKinds": kinds}, "fpm.conf", "nginx.conf"); err != nil {
		return err
	}
	return s.start(
		exec.Command(fpm, append(s.core.phpOptions(), "--allow-to-run-as-root", "--fpm-config", filepath.Join(s.Dir, "fpm.conf"))...),
		exec.Command("/usr/sbin/nginx", "-e", "stderr", "-c", filepath.Join(s.Dir, "nginx.conf")))
}

// ServeWithApache starts four workers with mod_php, where PHP cannot work on after the response. It serves no assets.
func (s *Site) ServeWithApache() error {
	php, err := newest("/usr/lib/apache2/modules/libphp*.so")
	if err != nil {
		return err
	}
	modules := []string{"mpm_prefork", "authz_core", "env", "auth_basic", "authn_core", "authn_file", "authz_user"}
	if err := s.configure(map[string]any{"ModPHP": php, "ApacheModules": modules}, "apache.conf"); err != nil {
		return err
	}
	if os.Geteuid() == 0 { // Apache's workers give up root.
		if err := errors.Join(os.Chmod(s.core.dir, 0o711), run("chown", "-R", "www-data", s.Dir)); err != nil {
			return err
		}
	}
	return s.start(exec.Command("/usr/sbin/apache2", "-DFOREGROUND", "-f", filepath.Join(s.Dir, "apache.conf")))
}

// RequireLogin puts a site that Apache serves behind basic authentication.
func (s *Site) RequireLogin(user, password string) error {
	return write(filepath.Join(s.Dir, "htpasswd"), fmt.Sprintf("%s:{SHA}%s\n", user, htpasswdHash(password)))
}

func htpasswdHash(password string) string {
	sum := sha1.Sum([]byte(password))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func newest(pattern string) (string, error) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return "", fmt.Errorf("%s is not installed; scripts/test installs it", pattern)
	}
	return paths[len(paths)-1], nil
}

func (s *Site) start(servers ...*exec.Cmd) error {
	for _, cmd := range servers {
		server, err := rig.Spawn(cmd)
		if err != nil {
			return err
		}
		s.servers = append(s.servers, server)
	}
	return s.servers[0].Await(func() error {
		answer, err := s.REST().Do("GET /wp/v2/users/me", nil)
		if err == nil && answer.Status != http.StatusOK {
			return fmt.Errorf("%d %.500s\n%s", answer.Status, answer.Body, s.Log())
		}
		return err
	})
}

// Stop ends the web server and its workers.
func (s *Site) Stop() {
	for _, server := range s.servers {
		server.Kill()
	}
	s.servers = nil
}

func (s *Site) configure(values map[string]any, names ...string) error {
	templates, err := template.ParseFS(files, "files/*.conf")
	if err != nil {
		return err
	}
	values["Dir"], values["Core"], values["Addr"] = s.Dir, s.core.root(), s.Addr
	for _, name := range names {
		var text strings.Builder
		if err := errors.Join(templates.ExecuteTemplate(&text, name, values), write(filepath.Join(s.Dir, name), text.String())); err != nil {
			return err
		}
	}
	return nil
}
