package webhook

import (
	"fmt"
	"regexp"
	"time"
)

// Tenant owns keys, endpoints, events and webhooks, each of which names it by its id.
// The empty id is the installation's own, which has no Tenant.
type Tenant struct {
	ID            string
	Name          string
	AllowNetworks bool         // HOOKQUEUE_ALLOW_NETWORKS applies to it
	MaxEndpoints  int          // zero for no limit
	PublishRate   float64      // webhooks and events a second; zero for no limit
	Credentials   *Credentials // only secrets, for its webhooks that have no endpoint; nil when this process lacks the key to read them
	CreatedAt     time.Time
}

// The reasons of a row that SQL has given a tenant which it cannot have.
const (
	UnknownTenant Reason = "unknown_tenant" // there is none with that id
	WrongTenant   Reason = "wrong_tenant"   // the endpoint that the row names has another
)

// maxTenantID is the most characters in a tenant's id.
const maxTenantID = 64

var tenantID = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

// CheckTenantID takes only what reads the same in a URL's path, a shell and any character set.
// Every server compares ids byte by byte, so Acme and acme are two tenants.
func CheckTenantID(id string) error {
	if len(id) > maxTenantID || !tenantID.MatchString(id) {
		return fmt.Errorf("must be up to %d letters, digits, dots, hyphens and underscores, with no spaces or accents, "+
			"and start with a letter or a digit, such as acme-shop", maxTenantID)
	}
	return nil
}
