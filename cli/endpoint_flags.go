package cli

import (
	"encoding/json"
	"strconv"

	"github.com/spf13/cobra"
)

// endpointFlags adds the flags that create, update and preview share. A field with a dot is a part of an object.
func endpointFlags(cmd *cobra.Command) fields {
	f := newFields(cmd)
	f.add("url", "url", asFilledText, "the `URL` that receives its webhooks")
	f.add("name", "name", asText, "a unique `name`")
	f.add("description", "description", asText, "a `text` that describes it")
	f.add("event-type", "event_types", asList, "subscribe to these `types`, such as 'post.*,user.created' (default: all)")
	f.add("filter", "filter", asJSON, "receive only events whose payload contains this `JSON` object")
	f.addSwitch("direct-only", "direct_only", "receive no events, only webhooks that are sent to this endpoint's id")
	f.add("header", "headers", asHeaders, "add the header `'Name: value'` to its requests; can be repeated")
	f.add("max-concurrency", "max_concurrency", asNumber, "the maximum `number` of simultaneous requests; 0 for no limit")
	f.add("rate-limit", "rate_limit", asNumber, "the maximum `number` of requests per second; 0 for no limit")

	f.add("method", "method", asText, "the HTTP `method`: POST, PUT, PATCH, GET or DELETE")
	f.add("format", "format", asText, "the `format` of the body: json, form, slack, discord or teams")
	f.add("script-file", "script", asTextFile, "change each request with the JavaScript in this `file`")
	f.add("success", "success", asJSON, "count a 2xx response as a success only if it contains this `JSON` object")
	f.add("success-status", "success_statuses", asStatusCodes, "also count these HTTP `statuses` as a success, such as 302,409")
	f.add("final-status", "final_statuses", asStatusCodes, "do not retry after these HTTP `statuses`, such as 400,422")
	f.add("timeout", "timeout_seconds", asSeconds, "wait this `duration` for a response, up to 5m; 0 uses HOOKQUEUE_TIMEOUT")
	f.add("retry-delays", "retry_delays_seconds", asListOfSeconds, "wait these `durations` between attempts, such as 10s,1m,1h")
	f.add("debounce", "debounce_seconds", asSeconds, "wait this `duration`, then send only the newest webhook; 0 turns it off")
	f.add("debounce-by", "debounce_by", asText, "debounce per `group`: endpoint or ordering_key")

	f.add("oauth2-token-url", "oauth2.token_url", asFilledText, "fetch OAuth2 tokens from this `URL`")
	f.add("oauth2-client-id", "oauth2.client_id", asFilledText, "the OAuth2 client `id`")
	f.add("oauth2-client-secret-file", "oauth2.client_secret", asSecretFile, "read the OAuth2 client secret from this `file`")
	f.add("oauth2-scope", "oauth2.scopes", asList, "request these `scopes`, separated by commas")
	f.add("oauth2-param", "oauth2.params", asParams, "add `name=value` to the token request; can be repeated")
	f.add("tls-certificate-file", "tls.certificate", asTextFile, "use the client certificate in this PEM `file`")
	f.add("tls-key-file", "tls.key", asTextFile, "read the certificate's private key from this PEM `file`")
	f.add("tls-ca-file", "tls.ca", asTextFile, "also trust the certificate authorities in this PEM `file`")
	f.addSwitch("tls-legacy", "tls.legacy", "allow RSA key exchange and renegotiation, for old servers")
	f.add("signature-scheme", "signature.scheme", asFilledText,
		"add a second signature in this `scheme`: github, stripe, woocommerce, hex or base64")
	f.add("signature-secret-file", "signature.secret", asSecretFile, "read the second signature's secret from this `file`")
	f.add("signature-header", "signature.header", asText, "send the second signature in the header with this `name`")
	return f
}

// changeFlags adds endpointFlags, and the flags that remove settings from an existing endpoint.
func changeFlags(cmd *cobra.Command) fields {
	f := endpointFlags(cmd)
	for _, object := range []string{"oauth2", "tls", "signature"} {
		cmd.Flags().BoolFunc("no-"+object, "remove all its "+object+" settings", func(text string) error {
			remove, err := strconv.ParseBool(text)
			if remove {
				f.given[object] = json.RawMessage("null")
			}
			return err
		})
	}
	return f
}
