package cli

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

const onlyTenant = "only those of the tenant with this `id`"

// tenantFlag gives a command --tenant as its first field.
func tenantFlag(cmd *cobra.Command, usage string) fields {
	f := newFields(cmd)
	f.addTenant(usage)
	return f
}

func (f fields) addTenant(usage string) {
	f.add("tenant", "tenant", once(parseTenant), usage)
}

// tenant is empty unless --tenant was given.
func (f fields) tenant() string {
	id, _ := f.given["tenant"].(string)
	return id
}

// sameTenant is the --tenant to append to a command that is suggested to the user.
func (f fields) sameTenant() string {
	if f.tenant() == "" {
		return ""
	}
	return " --tenant " + f.tenant()
}

// parseTenant gives an id that is safe in a URL's path.
func parseTenant(text string) (string, error) {
	id := strings.TrimSpace(text)
	if err := webhook.CheckTenantID(id); err != nil {
		return "", fmt.Errorf("a tenant's id %w", err)
	}
	return id, nil
}

// forTenant acts on the tenant that an argument names.
func forTenant(arg string, act func(id string) error) error {
	id, err := parseTenant(arg)
	if err != nil {
		return usageError{err}
	}
	err = act(id)
	if hasStatus(err, http.StatusNotFound) {
		return noSuchTenant(id)
	}
	return err
}

// checkTenant is for a command that found nothing, so that a misspelt id does not look like an empty tenant.
func (s session) checkTenant(id string) error {
	if id != "" && hasStatus(s.call("GET /v1/tenants/"+id, nil, nil), http.StatusNotFound) {
		return noSuchTenant(id)
	}
	return nil
}

func noSuchTenant(id string) error {
	return fmt.Errorf("there is no tenant %s; ids are case-sensitive, and 'hookqueue tenant list' shows them", id)
}
