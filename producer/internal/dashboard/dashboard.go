// Package dashboard serves the dashboard and the portal. The pages are rendered on the server, from embedded templates.
package dashboard

import (
	"embed"
	"net/http"
	"strings"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/config"
)

const (
	policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'"
	longestForm = 64 << 10
	pageSize    = 50
)

//go:embed languages pages parts static
var files embed.FS

type dashboard struct {
	cfg     config.Config
	log     *logrus.Logger
	manager *manage.Manager
	cookies jar
	logins  loginLimit
}

// New gives the handler for every path that the API does not have.
func New(cfg config.Config, log *logrus.Logger, m *manage.Manager) http.Handler {
	d := &dashboard{cfg: cfg, log: log, manager: m, cookies: newJar(cfg.APIToken)}
	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.Handle("GET /login", d.anyone(d.loginForm))
	mux.Handle("POST /login", d.anyone(d.logIn))
	mux.Handle("POST /logout", d.anyone(d.logOut))
	mux.Handle("/", d.anyone(refuseWith(errNoPage)))

	mux.Handle("GET /portal", d.anyone(d.portalDoor))
	mux.Handle("GET /portal/{$}", d.anyone(d.portalDoor))
	mux.Handle("POST /portal", d.anyone(d.openPortal))
	mux.Handle("GET /portal/ended", d.anyone(refuseWith(errLinkEnded)))
	mux.Handle("/portal/{link}/", d.behind(d.enterByLink, route{needs: toRead, handle: refuseWith(errNoPage)}))

	for _, r := range d.routes() {
		method, path, _ := strings.Cut(r.pattern, " ")
		mux.Handle(r.pattern, d.behind(d.enterByKey, r))
		mux.Handle(method+" /t/{narrowed}"+path, d.behind(d.enterNarrowed, r))
		mux.Handle(method+" /portal/{link}"+path, d.behind(d.enterByLink, r))
	}

	sameOrigin := http.NewCrossOriginProtection()
	sameOrigin.SetDenyHandler(d.anyone(refuseWith(errCrossOrigin)))
	return d.withSecurityHeaders(sameOrigin.Handler(mux))
}

func refuseWith(err error) func(*visit) error { return func(*visit) error { return err } }

func (d *dashboard) withSecurityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		framers := "'none'"
		if isPortal(r) && len(d.cfg.PortalOrigins) > 0 {
			framers = strings.Join(d.cfg.PortalOrigins, " ")
		}
		w.Header().Set("Content-Security-Policy", policy+"; frame-ancestors "+framers)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
