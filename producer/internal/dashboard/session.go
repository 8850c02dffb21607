package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
)

const (
	sessionCookie = "hookqueue_session"
	sessionLife   = 12 * time.Hour
)

// enterByKey lets in whoever has logged in.
func (d *dashboard) enterByKey(v *visit) (err error) {
	if err := d.identify(v); err != nil {
		return err
	}
	if v.byOperator() {
		return d.listTenants(v)
	}
	v.tenant, err = d.manager.Tenant(v.ctx(), v.caller, v.caller.Tenant)
	return err
}

// identify checks the token anew each time, so revoking a key ends its sessions.
func (d *dashboard) identify(v *visit) error {
	caller, err := d.manager.Authenticate(v.ctx(), v.cookie(sessionCookie))
	if errors.Is(err, store.ErrNotFound) {
		return errNotLoggedIn
	}
	if err != nil {
		return err
	}
	v.caller = caller
	if !d.manager.Loaded() {
		return errUnavailable
	}
	return nil
}

var errNotLoggedIn = errors.New("not logged in")

// loginPath leads back to the page that was asked for, unless that was a form's.
func loginPath(r *http.Request) string {
	if r.Method != http.MethodGet || r.RequestURI == "/" {
		return "/login"
	}
	return "/login?next=" + url.QueryEscape(r.URL.RequestURI())
}

type loginPage struct {
	Next    string
	Problem phrase
}

func (d *dashboard) loginForm(v *visit) error {
	return v.show("login", "Log in", loginPage{Next: v.field("next")})
}

// ownPath has no second slash or backslash at its start, with which a browser would leave for another site.
var ownPath = regexp.MustCompile(`^/[a-z?][!-\[\]-~]*$`)

func (d *dashboard) logIn(v *visit) error {
	page := loginPage{Next: v.field("next")}
	if !d.logins.begin(v.r.RemoteAddr) {
		page.Problem = "There were too many wrong tokens from your address. Wait a minute, then try again."
		v.status = http.StatusTooManyRequests
		v.w.Header().Set("Retry-After", strconv.Itoa(int(loginPeriod.Seconds())))
		return v.show("login", "Log in", page)
	}
	token := strings.Trim(strings.TrimPrefix(v.field("token"), "Bearer "), `"' `)
	caller, err := d.manager.Authenticate(v.ctx(), token)
	if !errors.Is(err, store.ErrNotFound) {
		d.logins.forgive(v.r.RemoteAddr)
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		page.Problem = "This is neither the administrator’s token nor an active key. Check that you copied all of it."
	case err != nil:
		return err
	case caller.Require(manage.ScopeRead) != nil:
		page.Problem = "This key can only publish. Use one with the read, support or admin scope."
	default:
		v.keep(sessionCookie, token, sessionLife)
		if !ownPath.MatchString(page.Next) {
			page.Next = "/"
		}
		return v.redirect(page.Next)
	}
	v.status = http.StatusForbidden
	return v.show("login", "Log in", page)
}

func (d *dashboard) logOut(v *visit) error {
	v.forget(sessionCookie)
	return v.redirect("/login")
}
