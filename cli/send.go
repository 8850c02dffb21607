package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func sendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "send [FILE]",
		Short: "Publish a webhook or an event, or a file of them",
		Long: `Publish the JSON in FILE, in --data, or on standard input.

With --url or --endpoint it is the payload of a webhook; with --event-type, of an event, which goes to
every endpoint that asks for it. With none of them it is a whole request, as the API takes it:
{"url": …, "payload": …}, {"endpoint_id": …, "payload": …} or {"type": …, "payload": …}.

With --lines, or a file named *.jsonl or *.ndjson, each line is one of those. A bad line is named
and the others are sent. With --idempotency-key the command can be repeated: no line goes twice.
Past a tenant's publish rate, it waits and goes on in order.`,
		Example: `  hookqueue send --url https://example.com/hook --data '{"user_id": 42}'
  hookqueue send --event-type order.paid order.json
  hookqueue send --url https://example.com/hook --idempotency-key import-7 users.jsonl
  jq -c '.[]' users.json | hookqueue send --event-type user.created --lines`,
		Args: arguments(0, 1),
	}
	common := newFields(cmd)
	common.add("url", "url", asFilledText, "send a webhook to this `URL`")
	common.add("endpoint", "endpoint_id", asID, "send a webhook to the endpoint with this `id`, and to no other")
	common.add("event-type", "type", asFilledText, "publish an event of this `type`, such as order.paid")
	data := cmd.Flags().StringP("data", "d", "", "the `JSON` itself, in place of a file")
	lines := cmd.Flags().Bool("lines", false, "read JSON Lines: one webhook or event a line")
	common.add("header", "headers", asHeaders, "add a `'Name: value'` to the webhook's request; can be repeated")
	common.add("deliver-at", "deliver_at", asFuture, "hold the webhook until this `time`, such as 10m or '2026-03-31 14:30'")
	common.add("ordering-key", "ordering_key", asFilledText, "deliver those with this `key` one after another")
	common.add("idempotency-key", "idempotency_key", asFilledText, "publish only once under this `key`; line N has KEY:N")
	common.addTenant("publish for the tenant with this `id`")
	cmd.MarkFlagsMutuallyExclusive("data", "lines")
	cmd.MarkFlagsMutuallyExclusive("url", "endpoint")
	for _, forWebhooks := range []string{"url", "endpoint", "header", "deliver-at"} {
		cmd.MarkFlagsMutuallyExclusive("event-type", forWebhooks)
	}
	return calling(cmd, func(s session, args []string) error {
		inline, name := cmd.Flags().Changed("data"), append(args, "-")[0]
		switch {
		case strings.HasPrefix(name, "{"):
			return usageError{errors.New("the argument is a file; give the JSON itself with --data")}
		case strings.HasPrefix(*data, "@"):
			return usageError{errors.New("--data is the JSON itself; give a file as the argument, without @")}
		case strings.Contains(name, "://"):
			return usageError{errors.New("the argument is a file; give a URL with --url")}
		case inline && len(args) > 0:
			return usageError{errors.New("give a file or --data, not both")}
		case inline:
			return sendOne(s, common.given, []byte(*data))
		case *lines || slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(name))):
			return sendLines(s, common.given, name)
		}
		text, err := readAll(cmd, name)
		if err != nil {
			return err
		}
		return sendOne(s, common.given, text)
	})
}

func sendOne(s session, common client.Object, text []byte) error {
	// In JSON a raw line break can only be layout, so this changes no value.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New(`the input is empty; give JSON, such as {"user_id": 42}`)
	}
	if line, err := checkJSON(text); err != nil {
		if first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n")); json.Valid(first) && bytes.HasPrefix(bytes.TrimSpace(rest), first[:1]) {
			return fmt.Errorf("line %d: more follows the first JSON value; to send each line, add --lines", line)
		}
		return fmt.Errorf("line %d: %w", line, err)
	}
	noun, request, err := newRequest(common, text)
	if err != nil {
		return err
	}
	return report(s, "POST /v1/"+noun+"s", request, accepted(noun))
}

func accepted(noun string) func(io.Writer, wire.Receipt) {
	show := map[string]string{"webhook": "show", "event": "show --event"}[noun]
	return func(out io.Writer, answer wire.Receipt) {
		fmt.Fprintf(out, "Accepted %s %d. Follow it with: hookqueue %s %[2]d\n", noun, answer.ID, show)
	}
}

// checkJSON says what is wrong with a text, and on which of its lines.
func checkJSON(text []byte) (line int, err error) {
	for i, one := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(one) || bytes.IndexByte(one, 0) >= 0 {
			return i + 1, errors.New("not UTF-8; save the file as UTF-8")
		}
	}
	if line, column, cause := webhook.SyntaxFault(text); cause != "" {
		return line, fmt.Errorf("not JSON at column %d: %s", column, cause)
	}
	return 0, nil
}

// newRequest makes the request for a "webhook" or an "event" out of the flags and some well-formed JSON.
func newRequest(common client.Object, text []byte) (noun string, request client.Object, err error) {
	request = maps.Clone(common)
	if common["url"] != nil || common["endpoint_id"] != nil || common["type"] != nil {
		request["payload"] = json.RawMessage(bytes.TrimSpace(text))
	} else {
		var own map[string]json.RawMessage
		err := json.Unmarshal(text, &own)
		isWebhook, isEvent := own["url"] != nil || own["endpoint_id"] != nil, own["type"] != nil
		if err != nil || own["payload"] == nil || isWebhook == isEvent {
			return "", nil, errors.New(
				`no destination; give --url or --event-type or --endpoint, or JSON with "payload" and one of "url", "type" and "endpoint_id"`)
		}
		for name, value := range own {
			request[name] = value
		}
		// The other fields win over the flags, but one client's file must not reach another's endpoints.
		if tenant, given := common["tenant"]; given {
			if named := tenantOf(text); named != "" && named != tenant {
				return "", nil, fmt.Errorf("its tenant is %.80q, not that of --tenant; remove one of the two", named)
			}
			maps.DeleteFunc(request, func(name string, _ any) bool { return strings.EqualFold(name, "tenant") })
			request["tenant"] = tenant
		}
	}
	if request["type"] != nil {
		return "event", request, nil
	}
	return "webhook", request, nil
}
