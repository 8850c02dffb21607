package manage

import (
	"slices"
	"strings"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/store"
)

// The scopes. Publish stands apart, and each of the others includes those before it. Admin includes publish too.
const (
	ScopePublish = "publish"
	ScopeRead    = "read"
	ScopeSupport = "support" // may retry and cancel
	ScopeManage  = "manage"  // may look after endpoints; only a portal link has it
	ScopeAdmin   = "admin"
)

var (
	keyScopes    = []string{ScopePublish, ScopeRead, ScopeSupport, ScopeAdmin}
	nestedScopes = []string{ScopeRead, ScopeSupport, ScopeManage, ScopeAdmin}
)

// Caller is who asks for a use case. Authenticate gives one; the zero Caller may do nothing.
type Caller struct {
	KeyID  int64  // zero for the administrator's token
	LinkID int64  // of a portal link, in place of a key
	Name   string // of the key
	Scope  string

	Tenant     string // the only one whose things it sees; empty for all
	EndpointID int64  // the only one that a portal link shows; zero for all
	narrowed   bool   // it is the operator, and has chosen Tenant itself
}

func callerOf(key store.Key) Caller {
	return Caller{KeyID: key.ID, Name: key.Name, Scope: key.Scope, Tenant: key.Tenant}
}

// IsOperator reports a key of the whole installation. Only such a one sees the cluster, and looks after tenants.
func (c Caller) IsOperator() bool { return c.Tenant == "" || c.narrowed }

// IsPortal reports a visitor who came by a portal link.
func (c Caller) IsPortal() bool { return c.LinkID != 0 }

var errBlankTenant = refuse(Invalid, "tenant", "is blank; give the id of a tenant, or leave it out")

// Narrow gives the caller as it sees one tenant, or as it is if none is named.
// A tenant gets the same refusal for any other, whether or not that exists.
func (c Caller) Narrow(named string) (Caller, error) {
	tenant := strings.TrimSpace(named)
	switch {
	case tenant == "" && named != "":
		return c, errBlankTenant
	case tenant == "" || tenant == c.Tenant:
		return c, nil
	case !c.IsOperator():
		return c, refuse(Forbidden, "tenant", "must be left out, or be %s, which is the only tenant that this key may use", c.Tenant)
	}
	c.Tenant, c.narrowed = tenant, true
	return c, nil
}

// LogFields say who made a change. The id is there because two keys can have one name, even "administrator".
func (c Caller) LogFields() logrus.Fields {
	fields := logrus.Fields{"key": c.Name, "key_id": c.KeyID}
	if c.IsPortal() {
		fields = logrus.Fields{"portal_link": c.LinkID}
	}
	if !c.IsOperator() {
		fields["tenant"] = c.Tenant
	}
	return fields
}

// Has reports whether the caller's scope includes the given one.
func (c Caller) Has(scope string) bool {
	if needed := slices.Index(nestedScopes, scope); needed >= 0 {
		return slices.Index(nestedScopes, c.Scope) >= needed
	}
	return c.Scope == scope || c.Scope == ScopeAdmin
}

// Require gives a *ScopeError unless the caller has the scope. Every use case starts with it, or with one of the two below.
// A route or a page may ask earlier, to refuse before it reads a body or shows a form.
func (c Caller) Require(scope string) error {
	if c.Has(scope) {
		return nil
	}
	if scope == ScopeManage {
		scope = ScopeAdmin // the narrowest that a key can have for it
	}
	return &ScopeError{Has: c.Scope, Needs: scope, Portal: c.IsPortal()}
}

// RequireKey is Require for what no portal link may do.
func (c Caller) RequireKey(scope string) error {
	if c.IsPortal() {
		return errNotInPortal
	}
	return c.Require(scope)
}

// RequireWholeTenant is Require for what a portal link to one endpoint may not do.
func (c Caller) RequireWholeTenant(scope string) error {
	if c.EndpointID != 0 {
		return errNotInPortal
	}
	return c.Require(scope)
}

// ScopeError says that a caller's scope is too narrow.
type ScopeError struct {
	Has, Needs string
	Portal     bool
}

var errNotInPortal = &ScopeError{Portal: true}

func (e *ScopeError) Error() string {
	if e.Portal {
		return "This portal link does not allow that; ask the person who gave you the link."
	}
	return "This key's scope is " + e.Has + "; use one whose scope is " + e.Needs + "."
}
