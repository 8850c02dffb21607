package wordpress

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// A tenantSite shares the engine's database, and has the admin key of the tenant "shop". Its receiver is endpoint 1, and gets every event.
type tenantSite struct {
	*blog
	owner session
	api   rig.Client // with the site's key
	rival rig.Client // with the key of another tenant
}

func newTenantSite(t *testing.T) tenantSite {
	b := bareBlog(t, viaDatabase, "wp_")
	b.startEngine(t)
	var key string
	key, b.receiver = addTenant(t, b.engine, "shop")
	rivalKey, _ := addTenant(t, b.engine, "rival")
	require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": b.engineURL(), "HOOKQUEUE_TOKEN": key, "HOOKQUEUE_SHARED_DATABASE": true}))
	require.NoError(t, b.Activate())
	require.NoError(t, b.Serve())
	return tenantSite{b, b.logIn(t, "admin"), rig.Client{URL: b.engine.URL, Token: key}, rig.Client{URL: b.engine.URL, Token: rivalKey}}
}

// addEndpoint makes one that lasts for the test.
func (s tenantSite) addEndpoint(t *testing.T, fields rig.JSON) int64 {
	t.Helper()
	id := rig.Decode[struct{ ID int64 }](t, s.api.Call(t, http.StatusCreated, "POST /v1/endpoints", fields)).ID
	t.Cleanup(func() { s.api.Call(t, http.StatusNoContent, fmt.Sprint("DELETE /v1/endpoints/", id), nil) })
	return id
}

// awaitWebhooks waits until all that the site has published has become webhooks, and those have ended.
func (s tenantSite) awaitWebhooks(t *testing.T) {
	t.Helper()
	s.awaitRelay(t)
	rig.Eventually(t, "all events are fanned out", func() bool {
		return len(rig.Decode[struct{ Items []rig.JSON }](t, s.engine.Call(t, http.StatusOK, "GET /v1/events?status=pending", nil)).Items) == 0
	})
	s.store.AwaitCount(t, 0, "status IN ('pending', 'processing')")
}

// define changes a constant for the test.
func (s tenantSite) define(t *testing.T, name string, value any) {
	t.Helper()
	require.NoError(t, s.Define(wp.Constants{name: value}))
	t.Cleanup(func() {
		require.NoError(t, s.Define(wp.Constants{"HOOKQUEUE_URL": s.engineURL(), "HOOKQUEUE_TOKEN": s.api.Token, "HOOKQUEUE_SHARED_DATABASE": true}))
	})
}

// mustUse adds code to the site for the test.
func (s tenantSite) mustUse(t *testing.T, code string) {
	t.Helper()
	require.NoError(t, s.MustUse("for-one-test", code))
	t.Cleanup(func() { require.NoError(t, s.MustUse("for-one-test", "")) })
}

// standInShop is code for mustUse.
func standInShop() string {
	return fmt.Sprintf(`require %q;`, filepath.Join(rig.Root(), "test/wordpress/testdata/woocommerce.php"))
}

func TestASiteOwner(t *testing.T) {
	t.Parallel()
	s := newTenantSite(t)
	for _, c := range []struct {
		name string
		test func(*testing.T, tenantSite)
	}{
		{"sees that the only endpoint is disabled", onlyEndpointDisabled},
		{"adds an endpoint from pasted text", addingPasted},
		{"is told once what is wrong, and keeps what was typed", refusedForms},
		{"edits an endpoint, and loses nothing else", editingAnEndpoint},
		{"previews a script", previewing},
		{"pastes a chat's URL, and the format is known", chatURLs},
		{"announces posts and orders", announcingInChats},
		{"finds all deliveries that match", searchingDeliveries},
		{"gets no green notice when the outbox is refused again", offeringAgain},
		{"lets support staff read and retry, and nothing else", supportStaff},
		{"sees nothing of another tenant", otherTenantUnseen},
		{"exports and erases a person's data", personalData},
		{"uses WP-CLI", commandsWithAStandIn},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, s) })
	}
}

func offeringAgain(t *testing.T, s tenantSite) {
	s.php(t, `$wpdb->insert('wp_hookqueue_outbox', ['message' => 'damaged', 'created' => time(), 'refused' => 1]);`)
	page := s.owner.submit(t, outboxPage, "retry", nil)
	requireNotice(t, page, "warning", "The engine refused 1 event.")
	requireNotice(t, s.owner.resubmit(t, page, "discard", nil), "success", "Discarded.")
}

func otherTenantUnseen(t *testing.T, s tenantSite) {
	s.rival.Call(t, http.StatusOK, "PATCH /v1/endpoints/2", rig.JSON{"name": "theirs"})
	s.rival.Call(t, http.StatusOK, "PUT /v1/event-types/theirs.described", rig.JSON{"description": "theirs"})
	s.rival.Call(t, http.StatusAccepted, "POST /v1/events", rig.JSON{"type": "theirs.seen", "payload": rig.JSON{"word": "common"}})
	webhook := s.rival.Publish(t, rig.JSON{"endpoint_id": 2, "payload": rig.JSON{"word": "common", "is": "theirs"}})
	s.awaitWebhooks(t)
	s.rival.Call(t, http.StatusOK, "POST /v1/endpoints/2/pause", nil)
	defer s.rival.Call(t, http.StatusOK, "POST /v1/endpoints/2/resume", nil)

	for _, page := range []string{deliveriesPage, deliveriesPage + "&search=common", deliveriesPage + "&endpoint=2", endpointsPage, outboxPage, "site-health.php"} {
		require.NotContains(t, s.owner.get(t, page), "theirs", page)
	}
	const unknown = "no such webhook or endpoint"
	requireNotice(t, s.owner.get(t, fmt.Sprint(deliveriesPage, "&webhook=", webhook)), "error", unknown)
	requireNotice(t, s.owner.get(t, endpointsPage+"&edit=2"), "error", unknown)
	_, values := s.owner.form(t, endpointsPage, "delete")
	requireNotice(t, s.owner.post(t, s.owner.admin+endpointsPage+"&endpoint=2", values), "error", unknown)
	requireNotice(t, s.owner.submit(t, settingsPage, "save", url.Values{}), "success", "belongs to the tenant “shop”")
}
