package dashboard

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hookqueue/hookqueue/shared/store"
)

// The portal is the dashboard under /portal/{link}, with a cookie of that path.
// So it never meets the operator's login, and two links in one browser never act for each other.

const portalCookie = "hookqueue_portal"

func isPortal(r *http.Request) bool { return strings.HasPrefix(r.URL.Path+"/", "/portal/") }

func portalBase(linkID int64) string { return fmt.Sprint("/portal/", linkID) }

// portalDoor is where a link leads. Its script posts the token, which only the browser has.
func (d *dashboard) portalDoor(v *visit) error { return v.show("door", "Opening the portal", nil) }

func (d *dashboard) openPortal(v *visit) error {
	token := v.r.PostForm.Get("token")
	_, link, err := d.manager.AuthenticateLink(v.ctx(), token)
	if errors.Is(err, store.ErrNotFound) {
		// At /portal itself, pasting a new link would change only the fragment, and load nothing.
		return v.redirect("/portal/ended")
	}
	if err != nil {
		return err
	}
	v.base = portalBase(link.ID)
	v.keep(portalCookie, token, sessionLife)
	return v.redirect("/webhooks")
}

// enterByLink checks the token anew each time, so a session ends with its link.
func (d *dashboard) enterByLink(v *visit) error {
	if !d.manager.Loaded() {
		return errUnavailable
	}
	caller, link, err := d.manager.AuthenticateLink(v.ctx(), v.cookie(portalCookie))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return errLinkEnded
	case err != nil:
		return err
	case v.r.PathValue("link") != fmt.Sprint(link.ID):
		return errLinkEnded
	}
	v.caller, v.base = caller, portalBase(link.ID)
	v.tenant, err = d.manager.Tenant(v.ctx(), caller, caller.Tenant)
	return err
}
