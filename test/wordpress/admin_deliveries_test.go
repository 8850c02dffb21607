package wordpress

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

func onlyEndpointDisabled(t *testing.T, s tenantSite) {
	s.receiver.Answer(rig.Statuses(http.StatusGone))
	s.publish(t, "Gone")
	rig.Eventually(t, "the endpoint is disabled", func() bool { return s.settingsOf(t, 1)["status"] == "disabled" })
	s.receiver.Answer(rig.Statuses(http.StatusOK))
	s.publish(t, "Waits")
	s.store.AwaitCount(t, 1, "status = 'pending'")

	require.Regexp(t, `"status":"critical","label":"A webhook endpoint is disabled"`, s.owner.get(t, "site-health.php"))
	require.Regexp(t, `(?s)Waits.*Waiting.*Its endpoint is disabled.*Gone.*Not delivered.*410 Gone`, s.owner.get(t, deliveriesPage))

	failed := s.owner.get(t, deliveriesPage+"&webhook=1")
	page := s.owner.resubmit(t, failed, "retry", nil)
	requireNotice(t, page, "warning", "cannot go yet. Its endpoint is disabled. Resume the endpoint to send it.")
	requireNotice(t, s.owner.resubmit(t, page, "resume", nil), "success", "Endpoint resumed.")
	s.store.AwaitCount(t, 2, "status = 'completed'")
	requireNotice(t, s.owner.resubmit(t, failed, "retry", nil), "error", "has changed since you opened the page")
}

var deliveryRow = regexp.MustCompile(`<strong>([^<]*)</strong></a>\s*<div class="description">([^<]*)<`)

// found follows a search to its last page, and gives each row's type and subject, without the id of a post or user.
func (s tenantSite) found(t *testing.T, query string) (rows []string) {
	t.Helper()
	page := s.owner.get(t, deliveriesPage+"&"+query)
	for {
		require.Empty(t, notices(page))
		for _, row := range deliveryRow.FindAllStringSubmatch(page, -1) {
			rows = append(rows, row[1]+" "+regexp.MustCompile(`^(Post|User) \d+: `).ReplaceAllString(html.UnescapeString(row[2]), ""))
		}
		if !strings.Contains(page, ">Next page<") {
			return rows
		}
		page = s.owner.get(t, linkTo(t, page, "Next page"))
	}
}

func searchingDeliveries(t *testing.T, s tenantSite) {
	twin := s.php(t, `$add = function ($title, $more = []) {
			$id = wp_insert_post($more + ['post_title' => $title, 'post_status' => 'publish']); hookqueue_flush(); return $id;
		};
		wp_delete_post($add('Deleted'), true);
		wp_update_post(['ID' => $add('Old name'), 'post_title' => 'New name']);
		echo $add('Twins'); $add('Twins'); $add('1984'); $add('Has that id', ['import_id' => 1984]); $add("Don't panic &amp; relax");
		wp_create_user('reader', 'x', 'reader@example.test');
		$publish = fn($type, $data) => hookqueue_publish($type, ['data' => $data]);
		$publish('a.order', ['object' => 'order', 'id' => 77, 'number' => '5521', 'billing' => ['first_name' => 'Bia', 'last_name' => 'Lima']]);
		hookqueue_publish('a.rest', ['id' => 78, 'order_key' => 'k', 'number' => '5522']);
		$publish('a.product', ['object' => 'product', 'id' => 5521, 'name' => 'Mug']);
		$publish('a.customer', ['object' => 'customer', 'id' => 9, 'first_name' => 'Bia', 'billing' => 'odd']);
		$publish('a.form', ['object' => 'form', 'id' => 3, 'title' => 'Contact', 'fields' => ['name' => 'bia']]);
		foreach (range(1, 30) as $n) { $publish('a.many', ['object' => 'post', 'id' => 9000 + $n, 'title' => 'Twins', 'parent' => 0]); }`)
	s.awaitWebhooks(t)

	twins := append(strings.Split(strings.Repeat("a.many Twins,", 30)+"post.published Twins", ","), "post.published Twins")
	for query, want := range map[string][]string{
		"search=deleted":                  {"post.deleted Deleted", "post.published Deleted"},
		"search=Old+name":                 {"post.published Old name"},
		"search=New+name":                 {"post.updated New name", "post.published Old name"},
		"search=%C2%A0Twins+":             twins,
		"search=1984":                     {"post.published Has that id", "post.published 1984"},
		"search=Don%E2%80%99t+panic+%26+": {"post.published Don't panic & relax"},
		"search=%235521":                  {"a.product Product 5521: Mug", "a.order Order 5521: Bia Lima"},
		"search=5521&object=order":        {"a.order Order 5521: Bia Lima"},
		"search=5522":                     {"a.rest Order 5522"},
		"search=BIA":                      {"a.form Form 3: Contact", "a.customer Customer 9: Bia", "a.order Order 5521: Bia Lima"},
		"search=reader%40":                {"user.created reader"},
		"object=post&id=" + twin:          {"post.published Twins"},
		"search=Twins&status=failed":      nil,
	} {
		require.ElementsMatch(t, want, s.found(t, query), query)
	}

	require.Contains(t, linkTo(t, s.owner.get(t, deliveriesPage+"&search=0"), "Next page"), "search=0")

	t.Run("when the engine answers slowly and in parts", func(t *testing.T) {
		s.define(t, "HOOKQUEUE_URL", "")
		s.behindProxy(t, func(w http.ResponseWriter, r *http.Request, engine http.Handler) {
			query := r.URL.Query()
			if query.Get("cursor") == "" {
				time.Sleep(3200 * time.Millisecond) // The relay would give up after 3 s.
				fmt.Fprint(w, `{"items": [], "next_cursor": "start", "stopped_early": true}`)
				return
			}
			query.Set("cursor", strings.TrimPrefix(query.Get("cursor"), "start"))
			query.Set("limit", "1")
			r.URL.RawQuery = query.Encode()
			engine.ServeHTTP(w, r)
		})
		require.Len(t, s.found(t, "search=bia"), 3)
	})
}

func supportStaff(t *testing.T, s tenantSite) {
	parrot := rig.NewReceiver(t)
	parrot.Answer(func(w http.ResponseWriter, r rig.Request) {
		http.Error(w, "No page at "+r.RequestURI, http.StatusTeapot)
	})
	secretURL := strings.Replace(parrot.URL, "//", "//shop:secret-password@", 1) + "/secret-path?token=secret-token"
	endpoint := s.addEndpoint(t, rig.JSON{
		"url": secretURL, "direct_only": true, "final_statuses": []int{http.StatusTeapot}, "retry_delays_seconds": []int{3600},
		"headers": rig.JSON{"X-Key": "secret-header"},
		"script":  `function handler(w) { if (w.payload.fail) throw new Error("secret-script"); w.url += "&more=secret-added" }`,
	})
	rejected := s.api.Publish(t, rig.JSON{"endpoint_id": endpoint, "payload": rig.JSON{"order": 7}})
	broken := s.api.Publish(t, rig.JSON{"endpoint_id": endpoint, "payload": rig.JSON{"fail": true}})
	s.api.AwaitWebhook(t, rejected, "failed", 1)
	s.api.AwaitWebhook(t, broken, "pending", 1)
	rejectedPage, brokenPage := fmt.Sprint(deliveriesPage, "&webhook=", rejected), fmt.Sprint(deliveriesPage, "&webhook=", broken)
	require.Contains(t, s.owner.get(t, brokenPage), "secret-script")

	user := s.id(t, `wp_create_user('helper', '%s', 'helper@example.test')`, wp.Password)
	staff := s.logIn(t, "helper")
	grant := func(by session, profile, value string) {
		by.resubmit(t, by.get(t, profile), "update", url.Values{"hookqueue_support": {value}})
	}
	grant(staff, "profile.php", "1")
	require.Contains(t, staff.get(t, deliveriesPage), "not allowed", "nobody grants it to themselves")
	profile := fmt.Sprint("user-edit.php?user_id=", user)
	grant(s.owner, profile, "1")

	for page, words := range map[string]string{deliveriesPage: parrot.URL + "/…", rejectedPage: "No page at /…?token=…", brokenPage: "An administrator can read its error"} {
		shown := staff.get(t, page)
		require.Contains(t, shown, words)
		require.NotRegexp(t, `secret-\w+|whsec_|hqk_|page=hookqueue-`, shown, page)
	}
	parrot.Answer(rig.Statuses(http.StatusOK))
	requireNotice(t, staff.submit(t, rejectedPage, "retry", nil), "success", "in the queue again")
	s.api.AwaitWebhook(t, rejected, "completed", 1)

	s.api.Call(t, http.StatusOK, fmt.Sprint("POST /v1/webhooks/", broken, "/cancel"), nil)
	searchAsStaff(t, s, staff)

	for _, page := range []string{endpointsPage, eventsPage, outboxPage, settingsPage} {
		require.Contains(t, staff.get(t, page), "not allowed", page)
	}
	target, values := s.owner.form(t, endpointsPage, "delete")
	require.Contains(t, staff.post(t, target, values), "not allowed")

	grant(s.owner, profile, "0")
	require.Contains(t, staff.get(t, deliveriesPage), "not allowed")

	require.Equal(t, "… … https://a.test/… …", s.php(t, `echo implode(' ', array_map('Hookqueue\Admin\Mask::origin',
		['https://shop:2024/pw@a.test/', 'shop:pw@a.test', 'https://a.test?to=b@c.test', 'https://u:p@ss/w@a.test']));`))
}

// searchAsStaff checks that a search cannot be used to guess what no payload holds.
func searchAsStaff(t *testing.T, s tenantSite, staff session) {
	s.php(t, `$post = wp_insert_post(['post_title' => 'Withdrawn', 'post_status' => 'publish']); hookqueue_flush();
		wp_update_post(['ID' => $post, 'post_title' => 'Merger plans', 'post_status' => 'private']);
		wp_insert_comment(['comment_post_ID' => $post, 'comment_content' => 'Layoffs soon']);
		wp_insert_comment(['comment_post_ID' => 1, 'comment_content' => 'Kind words', 'comment_author_email' => 'unlisted@example.test']);`)
	s.awaitWebhooks(t)
	for query, want := range map[string][2]bool{
		"search=Withdrawn":                {true, true},
		"search=Merger":                   {true, false},
		"object=comment&search=Kind":      {true, true},
		"object=comment&search=Layoffs":   {true, false},
		"object=comment&search=unlisted@": {true, false},
	} {
		finds := func(who session) bool { return deliveryRow.MatchString(who.get(t, deliveriesPage+"&"+query)) }
		require.Equal(t, want, [2]bool{finds(s.owner), finds(staff)}, query)
	}
}
