package worker

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// headersOver lays the headers of a webhook to a bare URL over the installation's default ones.
// Those may hold the operator's secrets, so a tenant's webhook gets none.
func (j *job) headersOver(defaults map[string]string) map[string]string {
	if len(defaults) == 0 || j.to.Endpoint != nil || j.Tenant != "" {
		return j.headers
	}
	if j.target.User != nil { // The password in a URL is the row's own too.
		defaults = maps.Clone(defaults)
		maps.DeleteFunc(defaults, func(name, _ string) bool { return strings.EqualFold(name, "Authorization") })
	}
	return request.MergeHeaders(defaults, j.headers)
}

// allHeaders lays the row's own headers over its endpoint's.
func (j *job) allHeaders() (all map[string]string, valid bool) {
	var endpoints, own map[string]string
	if e := j.to.Endpoint; e != nil && e.Credentials != nil {
		endpoints = e.Credentials.Headers
	}
	if j.Headers == "" || j.Headers == "[]" { // PHP writes an empty array as [].
		return endpoints, true
	}
	if json.Unmarshal([]byte(j.Headers), &own) != nil || webhook.CheckHeaders(own) != nil {
		return nil, false
	}
	return request.MergeHeaders(endpoints, own), true
}
