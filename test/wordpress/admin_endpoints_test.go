package wordpress

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// settingsOf gives an endpoint with its secrets, and without what changes by itself.
func (s tenantSite) settingsOf(t *testing.T, id any) rig.JSON {
	t.Helper()
	endpoint := rig.Decode[rig.JSON](t, s.api.Call(t, http.StatusOK, fmt.Sprint("GET /v1/endpoints/", id, "?reveal=true"), nil))
	delete(endpoint, "version")
	delete(endpoint, "health")
	return endpoint
}

// takeAdded deletes the endpoint that a form has added, when the test ends. It wants there to be just one.
func (s tenantSite) takeAdded(t *testing.T) rig.JSON {
	t.Helper()
	all := rig.Decode[struct{ Items []struct{ ID int64 } }](t, s.api.Call(t, http.StatusOK, "GET /v1/endpoints", nil)).Items
	require.Len(t, all, 2)
	t.Cleanup(func() { s.api.Call(t, http.StatusNoContent, fmt.Sprint("DELETE /v1/endpoints/", all[1].ID), nil) })
	return s.settingsOf(t, all[1].ID)
}

func addingPasted(t *testing.T, s tenantSite) {
	s.api.Call(t, http.StatusOK, "PUT /v1/event-types/erp.invoiced", rig.JSON{"description": "From the catalogue"})
	form := s.owner.get(t, endpointsPage)
	require.Contains(t, form, `name="event_types[]" value="erp.invoiced"`)

	pasted := url.Values{
		"url":           {"\u00a0<" + s.receiver.URL + "/crm?a=1&amp;b=%2F>\u200b\r\n"},
		"name":          {" CRM\u00a0"},
		"event_types[]": {"erp.invoiced", "woocommerce.order.deleted"},
		"other_types":   {"“member.*”; order.paid\u00a0erp.invoiced,"},
		"method":        {"PUT"},
		"format":        {"form"},
		"headers":       {"X-Key :\u00a0a:b \r\n\r\n42: 0\r\n"},
		"filter":        {"{“data”:\u00a0{“meta”: {}}}\r\n"},
		"script":        {"function handler(w) {\r\n\tw.headers.Q = \"“kept”\\\\\";\r\n}\r\n"},
	}
	require.Contains(t, notices(s.owner.resubmit(t, form, "add", pasted)), "warning: Endpoint added. But this site does not publish woocommerce.order.deleted.")
	require.Contains(t, notices(s.owner.resubmit(t, form, "add", pasted)), "Endpoint added.", "a double click")
	require.Subset(t, s.takeAdded(t), rig.JSON{
		"url": s.receiver.URL + "/crm?a=1&amp;b=%2F", "name": "CRM", "method": "PUT", "format": "form",
		"event_types": []any{"erp.invoiced", "woocommerce.order.deleted", "member.*", "order.paid"},
		"headers":     rig.JSON{"X-Key": "a:b", "42": "0"},
		"filter":      rig.JSON{"data": rig.JSON{"meta": rig.JSON{}}},
		"script":      "function handler(w) {\n\tw.headers.Q = \"“kept”\\\\\";\n}",
	})
}

func refusedForms(t *testing.T, s tenantSite) {
	s.addEndpoint(t, rig.JSON{"url": s.receiver.URL, "name": "taken", "event_types": []string{"never.sent"}})
	form := s.owner.get(t, endpointsPage)
	refuse := func(field, typed, words string) {
		t.Helper()
		fields := url.Values{"url": {s.receiver.URL + "/?a&amp;b"}, "description": {"Typed \\ too"}, "event_types[]": {"user.created"}, field: {typed}}
		page := s.owner.resubmit(t, form, "add", fields)
		requireNotice(t, page, "error", words)
		_, kept := shownForm(t, page, "add")
		require.Subset(t, kept, fields)
	}
	refuse("url", "127.0.0.1/hook", "The URL must start with https://")
	refuse("url", "https://{host}/hook", "has a placeholder")
	refuse("name", "taken", "Another endpoint has this name")
	refuse("other_types", "a.b,  order/paid", "“order/paid” is not an event type")
	refuse("headers", "A: 1\r\nBearer abc", "Line 2 of the headers has no colon")
	refuse("headers", "A: “1”", "curly quotes")
	refuse("headers", "Host: a", "The engine sets the header “Host” itself")
	refuse("filter", "{'a': 1}", "The filter is not a JSON object")
	refuse("filter", `{"data.id": 1}`, "does not read “data.id” as a path")
	refuse("script", "function handler(w) { w.body = “a” }", "It has curly quotes")

	s.php(t, `update_user_meta(1, 'locale', 'pt_BR');`)
	refuse("name", "taken", "Outro endpoint já tem este nome")
	s.php(t, `delete_user_meta(1, 'locale');`)

	s.define(t, "HOOKQUEUE_URL", "http://"+rig.FreeAddr())
	refuse("name", "While the engine is down", "does not answer")
	_, kept := shownForm(t, s.owner.resubmit(t, form, "add", url.Values{"event_types[]": {"from.catalogue"}, "other_types": {"a.*"}}), "add")
	require.Equal(t, "a.*, from.catalogue", kept.Get("other_types"), "a type that has lost its checkbox")
}

func editingAnEndpoint(t *testing.T, s tenantSite) {
	id := s.addEndpoint(t, rig.JSON{
		"url": s.receiver.URL + "/?a&amp;b", "event_types": []string{"never.*", "user.deleted"}, "method": "PATCH", "rate_limit": 3,
		"description": "Two\r\nlines ",
		"headers":     rig.JSON{"X-Key": "header-secret"}, "script": "function handler() {} // script-secret\n", "timeout_seconds": 9,
		"filter":    rig.JSON{"empty": rig.JSON{}, "large": uint64(1 << 63)},
		"signature": rig.JSON{"scheme": "github", "secret": "signature-secret"},
	})
	want, editPage := s.settingsOf(t, id), fmt.Sprint(endpointsPage, "&edit=", id)
	form := s.owner.get(t, editPage)
	require.NotContains(t, form, "-secret")

	requireNotice(t, s.owner.resubmit(t, form, "save", url.Values{"name": {"ERP"}, "headers": {"X-Key: ********\r\nX-New: 1"}}), "success", "Endpoint saved.")
	want["name"], want["headers"] = "ERP", rig.JSON{"X-Key": "header-secret", "X-New": "1"}
	require.Equal(t, want, s.settingsOf(t, id))

	requireNotice(t, s.owner.resubmit(t, form, "save", url.Values{"name": {"Stale"}}), "error", "Somebody changed this endpoint")
	form = s.owner.get(t, editPage)
	requireNotice(t, s.owner.resubmit(t, form, "save", url.Values{"headers": {"X-Key: *******"}}), "error", "has asterisks in place of its value")

	form = s.owner.get(t, linkTo(t, form, "Reload with the saved headers and script shown"))
	require.Regexp(t, `(?s)X-Key: header-secret.*script-secret`, form)
	s.owner.resubmit(t, form, "save", url.Values{"headers": {""}, "filter": {""}, "script": {""}, "other_types": {""}})
	want["headers"], want["filter"], want["script"], want["event_types"] = rig.JSON{}, nil, "", []any{"user.deleted"}
	require.Equal(t, want, s.settingsOf(t, id))

	s.api.Call(t, http.StatusOK, fmt.Sprint("PATCH /v1/endpoints/", id), rig.JSON{"direct_only": true, "name": "woocommerce-3-abc"})
	form = s.owner.get(t, editPage)
	require.NotContains(t, form, "event_types[]")
	require.Contains(t, form, `name="name" readonly`)
	require.Contains(t, s.owner.resubmit(t, form, "save", url.Values{"method": {"PUT"}}), "No events: only the webhooks that are addressed to it")
	want["name"], want["method"], want["direct_only"] = "woocommerce-3-abc", "PUT", true
	require.Equal(t, want, s.settingsOf(t, id))
}

func previewing(t *testing.T, s tenantSite) {
	s.publish(t, "The newest")
	s.awaitWebhooks(t)
	saved, form := s.settingsOf(t, 1), s.owner.get(t, endpointsPage+"&edit=1")
	preview := func(script, eventType, payload string) string {
		return s.owner.resubmit(t, form, "save", url.Values{
			"preview": {"1"}, "script": {script}, "preview_type": {eventType}, "payload": {payload}, "filter": {`{"data": {"object": "post"}}`},
		})
	}
	const script = `function handler(w) { console.log("<b>"); w.body = "Title: " + w.payload.data.title }`
	page := preview(script, "post.published", "")
	require.Empty(t, notices(page))
	require.Regexp(t, `(?s)Title: The newest</pre>.*&lt;b&gt;</pre>`, page)
	_, kept := shownForm(t, page, "save")
	require.Equal(t, script, kept.Get("script"))

	requireNotice(t, preview(script, "media.deleted", ""), "error", "no event of the type media.deleted yet")
	require.Regexp(t, `^warning: .*does not pass the filter.\nerror: The script failed on line 1: TypeError`, notices(preview(script, "media.deleted", "{}")))
	require.Equal(t, saved, s.settingsOf(t, 1))
}

// No URL here leaves PHP.
func chatURLs(t *testing.T, s tenantSite) {
	formats := map[string]string{
		"https://hooks.slack.com/services/T0A/B0B/c0":                  "slack",
		"https://hooks.slack-gov.com/services/T0A/B0B/c0/":             "slack",
		"https://discord.com/api/webhooks/123/a-b_C":                   "discord",
		"https://canary.discordapp.com/api/v10/webhooks/1/a?thread_id": "discord",
		"https://discord.com/api/webhooks/123/abc/slack":               "slack",
		"https://discord.com/api/webhooks/123/abc/github":              "",
		"https://discord.com/channels/1/2":                             "",
		"https://hooks.slack.com/services/T0A/B0B":                     "",
		"https://hooks.slack.com/triggers/T0A/1/c0":                    "",
		"https://example.test/?next=/services/T0A/B0B/c0":              "",
		"/services/T0A/B0B/c0":                                         "",
	}
	require.JSONEq(t, asJSON(t, formats), s.php(t, `$all = json_decode('%s', true);
		echo json_encode(array_map('Hookqueue\Admin\Chat::format_of', array_combine(array_keys($all), array_keys($all))));`, asJSON(t, formats)))

	form := s.owner.get(t, endpointsPage)
	requireNotice(t, s.owner.resubmit(t, form, "announce", url.Values{"url": {s.receiver.URL}}), "error", "not the webhook URL of a Slack or Discord channel")
	s.owner.resubmit(t, form, "add", url.Values{"url": {s.receiver.URL + "/api/webhooks/1/a"}, "other_types": {"never.sent"}})
	require.Equal(t, "discord", s.takeAdded(t)["format"])
}

func announcingInChats(t *testing.T, s tenantSite) {
	const (
		slack, discord = "/services/T0A/B0B/chat-secret", "/api/webhooks/1/chat-secret"
		rude           = "<!channel> @everyone **a** [b](c) & d"
		forSlack       = "&lt;!channel&gt; @everyone **a** [b](c) &amp; d"
		forDiscord     = `\\<!channel\\> @\u200beveryone \\*\\*a\\*\\* \\[b\\](c) & d`
	)
	post := rig.JSON{"object": "post", "id": 7007, "post_type": "post", "title": rude, "url": "https://example.test/a"}
	publish := map[string]string{
		"post.published": fmt.Sprintf(`hookqueue_publish('post.published', '{"data": %s}');`, asJSON(t, post)),
		"woocommerce.order.created": `$order = new WC_Order(); $order->set_currency('BRL'); $order->set_total(149.9);
			$order->set_billing_first_name("Ana\n ` + rude + `"); echo $order->save();`,
	}
	orderURL := s.URL() + "/wp-admin/post.php?post={id}&action=edit"
	slackMessage := func(text, link string) string {
		return fmt.Sprintf(`{"text": "%[1]s\n%[2]s", "mrkdwn": false, "unfurl_links": false, "unfurl_media": false, "blocks": [
			{"type": "section", "text": {"type": "plain_text", "text": "%[1]s", "emoji": false}},
			{"type": "section", "text": {"type": "mrkdwn", "text": "<%[2]s>", "verbatim": true}}]}`, text, link)
	}
	discordMessage := func(embed string) string { return `{"embeds": [{` + embed + `}], "allowed_mentions": {"parse": []}}` }
	s.mustUse(t, standInShop())

	for _, c := range []struct {
		path, eventType, want string
	}{
		{slack, "post.published", slackMessage("New post: "+forSlack, "https://example.test/a")},
		{discord, "post.published", discordMessage(`"title": "New post: ` + forDiscord + `", "url": "https://example.test/a"`)},
		{slack, "woocommerce.order.created", slackMessage(`New order #{id}\nTotal: 149.90 BRL\nCustomer: Ana `+forSlack, html.EscapeString(orderURL))},
		{discord, "woocommerce.order.created", discordMessage(`"title": "New order #{id}", "url": "` + orderURL + `",
			"description": "Total: 149.90 BRL\nCustomer: Ana ` + forDiscord + `"`)},
	} {
		t.Run(c.eventType+" to "+strings.Split(c.path, "/")[1], func(t *testing.T) {
			channel := rig.NewReceiver(t)
			page := s.owner.resubmit(t, s.owner.get(t, endpointsPage), "announce", url.Values{"url": {" " + channel.URL + c.path + "\r\n"}, "announce": {c.eventType}})
			requireNotice(t, page, "success", "Endpoint added.")
			require.NotContains(t, page, "chat-secret")
			s.takeAdded(t)

			id := s.php(t, "%s", publish[c.eventType])
			require.JSONEq(t, strings.ReplaceAll(c.want, "{id}", id), channel.Next(t).Payload)
			s.awaitWebhooks(t)
		})
	}
}
