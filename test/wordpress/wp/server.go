package wp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/hookqueue/hookqueue/test/rig"
)

// NoFinishRequest is an option for Serve: as under Apache's mod_php, PHP cannot work on after the response,
// and a request is served even if its client has left.
const NoFinishRequest = "disable_functions=fastcgi_finish_request"

// Serve starts four PHP workers with the given php.ini settings, and nginx on the site's address.
// HQ_PHP_FPM names another php-fpm than Debian's.
func (s *Site) Serve(settings ...string) error {
	programs, _ := filepath.Glob(cmp.Or(os.Getenv("HQ_PHP_FPM"), "/usr/sbin/php-fpm*"))
	if len(programs) == 0 {
		return errors.New("php-fpm is not installed; scripts/test installs it")
	}
	if err := s.configure(slices.Contains(settings, NoFinishRequest)); err != nil {
		return err
	}
	fpm := append(s.core.phpOptions(), "--allow-to-run-as-root", "--fpm-config", filepath.Join(s.Dir, "fpm.conf"))
	for _, setting := range settings {
		fpm = append(fpm, "-d", setting)
	}
	for _, cmd := range []*exec.Cmd{
		exec.Command(programs[len(programs)-1], fpm...),
		exec.Command("/usr/sbin/nginx", "-e", "stderr", "-c", filepath.Join(s.Dir, "nginx.conf")),
	} {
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

func (s *Site) configure(likeApache bool) error {
	templates, err := template.ParseFS(files, "files/*.conf")
	if err != nil {
		return err
	}
	values := map[string]any{
		"Dir": s.Dir, "Core": s.core.root(), "Addr": s.Addr, "FPMAddr": rig.FreeAddr(), "LikeApache": likeApache,
		"TempKinds": []string{"client_body", "fastcgi", "proxy", "scgi", "uwsgi"},
	}
	for _, name := range []string{"fpm.conf", "nginx.conf"} {
		var text strings.Builder
		if err := errors.Join(templates.ExecuteTemplate(&text, name, values), write(filepath.Join(s.Dir, name), text.String())); err != nil {
			return err
		}
	}
	return nil
}
