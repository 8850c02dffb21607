package cli

import (
	"encoding/json"
	"errors"
	"maps"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// endpointFlags adds those that create, update and preview share. A field with a dot is a part of an object.
func endpointFlags(cmd *cobra.Command) fields {
	f := newFields(cmd)
	f.add("url", "url", asFilledText, "where its webhooks go: a `URL`")
	f.add("name", "name", asText, "a `name` that no other endpoint has")
	f.add("description", "description", asText, "a `text` for people")
	f.add("event-type", "event_types", asList, "the `types` that it gets, joined by commas, such as 'post.*,user.created'; all if none")
	f.add("filter", "filter", asJSON, "only payloads that contain this `JSON` object")
	f.addSwitch("direct-only", "direct_only", "get no events, only webhooks that name this endpoint")
	f.add("header", "headers", asHeaders, "add a `'Name: value'` to its requests; can be repeated")
	f.add("max-concurrency", "max_concurrency", asNumber, "at most this `number` of requests at once; 0 for no limit")
	f.add("rate-limit", "rate_limit", asNumber, "at most this `number` of requests a second; 0 for no limit")

	f.add("method", "method", asText, "the `method` of its requests: POST, PUT, PATCH, GET or DELETE")
	f.add("format", "format", asText, "the `format` of their body: json, form, slack, discord or teams")
	f.add("script-file", "script", asTextFile, "change each request with the JavaScript in this `file`")
	f.add("success", "success", asJSON, "a 2xx answer is a success only if it contains this `JSON` object")
	f.add("success-status", "success_statuses", asStatuses, "take these `statuses` as a success too, such as 302,409")
	f.add("final-status", "final_statuses", asStatuses, "fail a webhook at once on these `statuses`, such as 400,422")
	f.add("timeout", "timeout_seconds", asSpan, "wait this `span` for an answer, up to 5m; 0 for the installation's")
	f.add("retry-delays", "retry_delays_seconds", asSpans, "its own schedule: `spans` joined by commas, such as 10s,1m,1h")
	f.add("debounce", "debounce_seconds", asSpan, "wait this `span`, then send only the newest webhook; 0 for none")
	f.add("debounce-by", "debounce_by", asText, "`what` debouncing merges by: endpoint or ordering_key")

	f.add("oauth2-token-url", "oauth2.token_url", asFilledText, "fetch OAuth2 tokens from this `URL`")
	f.add("oauth2-client-id", "oauth2.client_id", asFilledText, "the OAuth2 client's `id`")
	f.add("oauth2-client-secret-file", "oauth2.client_secret", asSecretFile, "the `file` with the OAuth2 client's secret")
	f.add("oauth2-scope", "oauth2.scopes", asList, "ask for these `scopes`, joined by commas")
	f.add("oauth2-param", "oauth2.params", asParams, "add a `name=value` to the token request; can be repeated")
	f.add("tls-certificate-file", "tls.certificate", asTextFile, "present the client certificate in this PEM `file`")
	f.add("tls-key-file", "tls.key", asTextFile, "the PEM `file` with its private key")
	f.add("tls-ca-file", "tls.ca", asTextFile, "also trust the authorities in this PEM `file`")
	f.addSwitch("tls-legacy", "tls.legacy", "allow RSA key exchange and renegotiation")
	f.add("signature-scheme", "signature.scheme", asFilledText, "also sign by this `scheme`: github, stripe, woocommerce, hex or base64")
	f.add("signature-secret-file", "signature.secret", asSecretFile, "the `file` with that signature's secret")
	f.add("signature-header", "signature.header", asText, "send that signature under this header `name`")
	return f
}

// changeFlags are endpointFlags for one that exists, from which an object can also be removed.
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

// addSwitch adds a flag that is true by itself, and false as --flag=false.
func (f fields) addSwitch(flag, field, usage string) {
	f.cmd.Flags().BoolFunc(flag, usage, func(text string) (err error) {
		if f.given[field], err = strconv.ParseBool(text); err != nil {
			return errors.New("it must be true or false")
		}
		return nil
	})
}

var (
	asSpan     = once(func(text string) (any, error) { return spanSeconds(text) })
	asSpans    = listOf(spanSeconds)
	asStatuses = listOf(func(text string) (int, error) {
		status, err := strconv.Atoi(text)
		if err != nil {
			return 0, errors.New("it must be statuses joined by commas, such as 400,422")
		}
		return status, nil
	})
)

func spanSeconds(text string) (float64, error) {
	span, ok := parseSpan(text)
	if !ok {
		return 0, errors.New("each span needs a unit, such as 500ms, 30s, 5m, 12h or 7d")
	}
	return span.Seconds(), nil
}

// listOf is asList for values that are not texts.
func listOf[T any](parse func(string) (T, error)) fieldParser {
	return func(text string, soFar any) (any, error) {
		earlier, _ := soFar.([]T)
		list := append([]T{}, earlier...)
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
			value, err := parse(word)
			if err != nil {
				return nil, err
			}
			list = append(list, value)
		}
		return list, nil
	}
}

// asParams takes "name=value". An empty text adds none.
func asParams(text string, soFar any) (any, error) {
	earlier, _ := soFar.(map[string]string)
	params := map[string]string{}
	maps.Copy(params, earlier)
	if name, value, ok := strings.Cut(text, "="); ok {
		params[name] = value
	} else if text != "" {
		return nil, errors.New("it must be name=value, such as audience=https://api.example.com")
	}
	return params, nil
}
