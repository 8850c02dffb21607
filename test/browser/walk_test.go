package browser

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// private is in every text that the victim owns, and in no request of the walk.
const private = "PRIVATE"

var absentThings = things{"t": "nobody", "tenants": "nobody", "webhooks": 990_001, "events": 990_002, "endpoints": 990_003, "links": 990_004}

// routes reads the dashboard's own table, which is in an internal package, so a page that is added later is walked too.
func routes(t *testing.T) []string {
	t.Helper()
	table, err := os.ReadFile(filepath.Join(rig.Root(), "producer", "internal", "dashboard", "routes.go"))
	require.NoError(t, err)
	var all []string
	for _, row := range regexp.MustCompile(`{"([A-Z]+ /[^"]*)",`).FindAllStringSubmatch(string(table), -1) {
		all = append(all, strings.TrimSuffix(row[1], "{$}"))
	}
	require.Greater(t, len(all), 40, "the table has moved, or changed its shape")
	return all
}

var pathParameter = regexp.MustCompile(`/([\w-]+)/{\w+}`)

func (ids things) fill(t *testing.T, route string) string {
	return pathParameter.ReplaceAllStringFunc(route, func(part string) string {
		kind := pathParameter.FindStringSubmatch(part)[1]
		require.Contains(t, ids, kind, "furnish makes no such thing")
		return fmt.Sprintf("/%s/%v", kind, ids[kind])
	})
}

// forms are one that is valid for any page, so that a refusal cannot come from its form alone, and one for each way to name a thing.
func (ids things) forms(receiver string) (all []url.Values) {
	for _, named := range []things{
		{}, {"tenant": ids["tenants"], "id": ids["tenants"], "only": ids["tenants"]}, {"endpoint_id": ids["endpoints"]}, {"q": ids["webhooks"]}, {"q": ids["events"]},
		{"event_id": ids["events"], "preview": ""}, {"reveal": "script"}, {"url": ""},
	} {
		form := url.Values{
			"url": {receiver}, "type": {"probe"}, "description": {"probe"}, "since": {"2001-01-01"}, "overlap": {"1h"}, "ttl_seconds": {"60"},
		}
		for name, value := range named {
			form.Set(name, fmt.Sprint(value))
		}
		all = append(all, form)
	}
	return all
}

// ownDetails are the parts of an answer that repeat the request.
var ownDetails = regexp.MustCompile(`\d+|victim|nobody`)

// walk asks for every route under a base, with the target's ids and with absent ones, and must not be able to tell them apart.
func (s *session) walk(t *testing.T, base string, target things) {
	t.Helper()
	receiver, absent := rig.NewReceiver(t).URL, maps.Clone(absentThings)
	if target["tenants"] == "walker" { // A sibling endpoint's tenant is no secret.
		absent["tenants"] = "walker"
	}
	for _, route := range routes(t) {
		route = strings.Replace(route, " ", " "+base, 1)
		for i, form := range target.forms(receiver) {
			status, body := s.ask(t, target.fill(t, route), form)
			absentStatus, absentBody := s.ask(t, absent.fill(t, route), absent.forms(receiver)[i])

			asked := fmt.Sprint(route, " ", form.Encode())
			require.NotContains(t, body, private, asked)
			require.Less(t, status, http.StatusInternalServerError, asked)
			require.Equal(t, absentStatus, status, asked)
			if status >= http.StatusBadRequest {
				require.Equal(t, ownDetails.ReplaceAllString(absentBody, ""), ownDetails.ReplaceAllString(body, ""), asked)
			}
			if pathParameter.MatchString(route) { // 403 is for a page that this visitor has for no id at all.
				require.Contains(t, []int{http.StatusNotFound, http.StatusForbidden, http.StatusGone}, status, asked)
			}
		}
	}
}

// rowsOf is all that the tables hold for a tenant, except its incidents, which the engine deletes by itself after a while.
func rowsOf(t *testing.T, site *rig.Site, tenant string) (rows []string) {
	t.Helper()
	queries := site.Strings(t, `
		SELECT 'SELECT json_array(' || (SELECT group_concat('quote("' || name || '")') FROM pragma_table_info(t.name)) || ')
			FROM ' || t.name || ' WHERE ' || c.name || ' = ?'
		FROM sqlite_master t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name <> 'wp_webhook_incidents'
			AND (c.name IN ('tenant', 'hookqueue_tenant') OR t.name = 'wp_webhook_tenants' AND c.name = 'id')`)
	for _, query := range queries {
		found := site.Strings(t, query, tenant)
		require.NotEmpty(t, found, "furnish makes nothing for %s", query)
		rows = append(rows, found...)
	}
	return rows
}

func TestNoPageShowsOrChangesAnythingOfAnotherTenant(t *testing.T) {
	t.Parallel()
	site, engine := start(t)
	victims := addTenant(t, engine, "victim").furnish(t, site, private)
	engine.Call(t, http.StatusOK, "PUT /v1/tenants/victim", rig.JSON{"name": private})
	before, walker := rowsOf(t, site, "victim"), addTenant(t, engine, "walker")

	withKey := enter(t, engine, "/login", walker.Token)
	withKey.walk(t, "", victims)
	withKey.walk(t, "/t/{tenant}", victims)
	status, _ := withKey.ask(t, fmt.Sprintf("POST /tenants/walker/links/%v/revoke", victims["links"]), nil)
	require.Equal(t, http.StatusNotFound, status)

	own := walker.addEndpoint(t, rig.JSON{"url": rig.NewReceiver(t).URL})
	for _, wanted := range []rig.JSON{{"manage": true}, {"manage": true, "endpoint_id": own}} {
		l := walker.addLink(t, wanted)
		enter(t, engine, "/portal", l.token()).walk(t, l.base(), victims)
	}

	require.Equal(t, before, rowsOf(t, site, "victim"))
	require.Zero(t, site.Count(t, "hookqueue_tenant = ''")+site.Int(t, "SELECT COUNT(*) FROM wp_webhook_endpoints WHERE tenant = ''"))
	require.Equal(t, 2, site.Int(t, "SELECT COUNT(*) FROM wp_webhook_tenants"))
}

func TestNoPageShowsOrChangesAnythingOfASiblingEndpoint(t *testing.T) {
	t.Parallel()
	site, engine := start(t)
	walker := addTenant(t, engine, "walker")
	siblings := walker.furnish(t, site, private)
	before := rowsOf(t, site, "walker")
	own := walker.addEndpoint(t, rig.JSON{"url": rig.NewReceiver(t).URL, "event_types": []string{"own"}})
	l := walker.addLink(t, rig.JSON{"manage": true, "endpoint_id": own})

	enter(t, engine, "/portal", l.token()).walk(t, l.base(), siblings)

	after := rowsOf(t, site, "walker")
	require.Subset(t, after, before)
	require.Len(t, after, len(before)+2, "only its own endpoint and link are new")
}
