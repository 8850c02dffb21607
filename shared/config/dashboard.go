package config

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// DashboardURL is the dashboard's address for a link in the answer to a request: HOOKQUEUE_PUBLIC_URL, or the request's own.
func (c Config) DashboardURL(r *http.Request) string {
	switch {
	case c.PublicURL != "":
		return c.PublicURL
	case r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	default:
		return "http://" + r.Host
	}
}

// origin is as narrow as frame-ancestors, which takes no IPv6 address and no accents.
var origin = regexp.MustCompile(`^https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?$`)

func origins(value string) (all []string, err error) {
	for i, item := range items(value) {
		item = strings.ToLower(strings.TrimSuffix(item, "/"))
		if !origin.MatchString(item) {
			return nil, fmt.Errorf("has a wrong origin at position %d; give each as a scheme and a host, with no path or *, "+
				"such as https://app.example.com,http://localhost:3000", i+1)
		}
		all = append(all, item)
	}
	return all, nil
}
