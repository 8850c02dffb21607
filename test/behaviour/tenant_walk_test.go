package behaviour_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// mark is in every text that the victim owns, and in no request of the walk.
const mark = "PRIVATE"

// things are the ids that a request may name, by the word before them in a path, and the tenant's own.
type things map[string]any

// absentThings belong to nobody.
var absentThings = things{
	"tenants": "nobody", "event-types": "nobody.type", "webhooks": 990_001, "events": 990_002, "endpoints": 990_003, "keys": 990_004, "portal": 990_005,
}

// furnish gives a tenant one of everything. A route for a new kind of thing fails the walk until that is added here.
func (owner tenant) furnish(t *testing.T) things {
	t.Helper()
	receiver := scripted(t, func(w http.ResponseWriter, _ rig.Request) { http.Error(w, mark, http.StatusBadRequest) })
	e := owner.subscribe(t, receiver.URL+"/"+mark, object{"name": mark, "final_statuses": []int{400}, "event_types": []string{mark}})
	owner.emit(t, "unheard."+mark, mark)
	event := owner.awaitEvent(t, owner.emit(t, mark, mark), "fanned_out")
	owner.AwaitWebhook(t, event.Webhooks[0].ID, "failed", 1)
	owner.send(t, receiver.URL+"/"+mark, object{"deliver_at": never, "idempotency_key": "shared", "payload": mark})
	made := rig.Decode[key](t, owner.Call(t, http.StatusCreated, "POST /v1/keys", object{"name": mark, "scope": "read"}))
	link := rig.Decode[key](t, owner.Call(t, http.StatusCreated, "POST /v1/tenants/"+owner.id+"/portal", nil))
	owner.Call(t, http.StatusOK, "PUT /v1/event-types/"+owner.id+".type", object{"description": mark, "example": mark})
	return things{
		"tenants": owner.id, "event-types": owner.id + ".type", "webhooks": event.Webhooks[0].ID, "events": event.ID,
		"endpoints": e.ID, "keys": made.ID, "portal": link.ID,
	}
}

// rowsOf is all that the tables hold for a tenant: the values of each column, in every table that names tenants.
func (s *site) rowsOf(t *testing.T, tenant string) map[string][]string {
	t.Helper()
	query := "SELECT CONCAT(table_name, '.', column_name) FROM information_schema.columns WHERE table_schema = DATABASE()"
	if s.MySQL == nil {
		query = "SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
	}
	columns, values := s.Strings(t, query), map[string][]string{}
	for _, column := range columns {
		table, name, _ := strings.Cut(column, ".")
		for _, owner := range []string{table + ".tenant", table + ".hookqueue_tenant", strings.Replace(table, "_tenants", "_tenants.id", 1)} {
			if slices.Contains(columns, owner) {
				values[column] = s.Strings(t, fmt.Sprintf("SELECT `%s` FROM %s WHERE %s = ?", name, table, owner), tenant)
			}
		}
	}
	return values
}

// An operation is what the OpenAPI document says of a route.
type operation struct {
	route      string
	parameters []string
	fields     []string // of its body
}

func (s *site) operations(t *testing.T) (all []operation) {
	t.Helper()
	type described struct {
		Parameters  []struct{ Name string }
		RequestBody struct {
			Content map[string]struct {
				Schema struct {
					Ref string `json:"$ref"`
				}
			}
		}
	}
	document := ok[struct {
		Paths      map[string]map[string]described
		Components struct {
			Schemas map[string]struct{ Properties object }
		}
	}](t, s, "GET /openapi.json", nil)
	for path, methods := range document.Paths {
		for method, d := range methods {
			body := strings.TrimPrefix(d.RequestBody.Content["application/json"].Schema.Ref, "#/components/schemas/")
			op := operation{route: strings.ToUpper(method) + " " + path, fields: slices.Collect(maps.Keys(document.Components.Schemas[body].Properties))}
			for _, p := range d.Parameters {
				op.parameters = append(op.parameters, p.Name)
			}
			all = append(all, op)
		}
	}
	slices.SortFunc(all, func(a, b operation) int { return strings.Compare(a.route, b.route) })
	return all
}

// A probe is one request of the walk.
type probe struct {
	route string
	body  object
}

var pathParameter = regexp.MustCompile(`/([\w-]+)/{\w+}`)

// probes are the operation's requests: one as wide as it can be, and one for each way in which it can name the target's things.
func (op operation) probes(t *testing.T, target things, url string) (all []probe) {
	t.Helper()
	route := pathParameter.ReplaceAllStringFunc(op.route, func(part string) string {
		kind := pathParameter.FindStringSubmatch(part)[1]
		require.Contains(t, target, kind, "furnish makes no such thing")
		return fmt.Sprintf("/%s/%v", kind, target[kind])
	})
	for _, named := range []object{{}, {"tenant": target["tenants"]}, {"endpoint_id": target["endpoints"]}, {"event_id": target["events"]}} {
		query := "?"
		for name, value := range named {
			if slices.Contains(op.parameters, name) {
				query = fmt.Sprint("?", name, "=", value)
			}
		}
		all = append(all, probe{route + query, op.body(named, url)})
	}
	if slices.Contains(op.parameters, "reveal") {
		all = append(all, probe{route + "?reveal=true", nil})
	}
	return all
}

// body is valid for the operation, so that a refusal cannot come from its form alone.
func (op operation) body(named object, url string) object {
	hook := object{"url": url, "payload": 1, "deliver_at": never}
	if named["endpoint_id"] != nil {
		delete(hook, "url")
	}
	own := object{"tenant": named["tenant"]}
	known := with(hook, named, object{
		"type": "probe", "scope": "admin", "since": "2001-01-01T00:00:00Z", "prune": true, "endpoints": []object{},
		"webhooks": []object{with(hook, own, object{"endpoint_id": named["endpoint_id"]})},
		"events":   []object{with(own, object{"type": "probe", "payload": 1})},
	})
	switch {
	case slices.Contains(op.fields, "cursor"): // It is a filter, which these would narrow.
		delete(known, "url")
		delete(known, "payload")
	case strings.Contains(op.route, "{type}"):
		delete(known, "type")
	case slices.Contains(op.fields, "scope"):
		known["name"] = "probe"
	case named["event_id"] != nil && slices.Contains(op.fields, "event_id"):
		delete(known, "type")
		delete(known, "payload")
	}
	maps.DeleteFunc(known, func(field string, _ any) bool { return !slices.Contains(op.fields, field) })
	return known
}

// ownDetails are the parts of an answer that repeat the request.
var ownDetails = regexp.MustCompile(`\d+|victim|nobody`)

// The routes come from the OpenAPI document, so one that is added later is walked too.
func TestNoRouteShowsOrChangesAnythingOfAnotherTenant(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		s.start(t, settings{"ALERT_WAIT": "1h"}) // The engine deletes the victim's incidents once it has sent their alert.
		victims := s.newTenant(t, "victim", object{"name": mark}).furnish(t)
		walker, url := s.newTenant(t, "walker"), rig.NewReceiver(t).URL
		link := rig.Decode[endpoint](t, walker.Call(t, http.StatusCreated, "POST /v1/tenants/walker/portal", object{"manage": true}))
		visitor := rig.Client{URL: s.URL, Token: link.URL[strings.Index(link.URL, "#")+1:]}
		before := s.rowsOf(t, "victim")
		for column, values := range before {
			require.NotEmpty(t, values, "furnish puts nothing into %s", column)
		}

		for _, op := range s.operations(t) {
			absent := op.probes(t, absentThings, url)
			for i, p := range op.probes(t, victims, url) {
				got, err := walker.Do(p.route, p.body)
				require.NoError(t, err)
				want, err := walker.Do(absent[i].route, absent[i].body)
				require.NoError(t, err)
				visitor.Call(t, http.StatusUnauthorized, p.route, p.body)

				request, _ := json.Marshal(p.body)
				said := fmt.Sprintf("%s %s gave %d %s", p.route, request, got.Status, got.Body)
				require.NotContains(t, string(got.Body), mark, said)
				require.Less(t, got.Status, http.StatusInternalServerError, said)
				require.Equal(t, want.Status, got.Status, said)
				if got.Status >= http.StatusBadRequest {
					require.Equal(t, ownDetails.ReplaceAllString(string(want.Body), ""), ownDetails.ReplaceAllString(string(got.Body), ""), said)
				}
				if pathParameter.MatchString(op.route) && !strings.Contains(op.route, "{type}") { // Any tenant may use any type.
					require.Equal(t, http.StatusNotFound, got.Status, said)
				}
			}
		}

		s.settle(t)
		require.Equal(t, before, s.rowsOf(t, "victim"))
		require.Zero(t, s.Int(t, "SELECT COUNT(*) FROM wp_webhook_keys WHERE tenant = ''"), "a tenant has made a wider key")
		require.Zero(t, s.Count(t, "hookqueue_tenant = ''")+s.Int(t, "SELECT COUNT(*) FROM wp_webhook_endpoints WHERE tenant = ''"))
	})
}
