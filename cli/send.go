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

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func sendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "send [FILE]",
		Short: "Publish a webhook or an event, or a file of them",
		Long: `Publish the JSON in FILE, in --data, or on standard input.

With --url or --endpoint, the JSON is the payload of a webhook.
With --event-type, it is the payload of an event, which goes to every endpoint that subscribes to it.
With none of these flags, the JSON must be a whole API request, such as {"url": …, "payload": …},
{"endpoint_id": …, "payload": …} or {"type": …, "payload": …}.

With --lines, or a file named *.jsonl or *.ndjson, each line is one webhook or event.
The command reports each invalid line, and sends the others. If a tenant reaches its publish rate, it waits.
With --idempotency-key, you can run the command again, and no line is sent twice.`,
		Example: `  hookqueue send --url https://example.com/hook --data '{"user_id": 42}'
  hookqueue send --event-type order.paid order.json
  hookqueue send --url https://example.com/hook --idempotency-key import-7 users.jsonl
  jq -c '.[]' users.json | hookqueue send --event-type user.created --lines`,
		Args: arguments(0, 1),
	}
	common := newFields(cmd)
	common.add("url", "url", asFilledText, "send a webhook to this `URL`")
	common.add("endpoint", "endpoint_id", asID, "send a webhook to the endpoint with this `id`")
	common.add("event-type", "type", asFilledText, "publish an event of this `type`, such as order.paid")
	data := cmd.Flags().StringP("data", "d", "", "send this `JSON` instead of a file")
	lines := cmd.Flags().Bool("lines", false, "read JSON Lines: one webhook or event per line")
	common.add("header", "headers", asHeaders, "add the header `'Name: value'` to the webhook's request; can be repeated")
	common.add("deliver-at", "deliver_at", asFuture, "send the webhook at this `time`, such as 10m or '2026-03-31 14:30'")
	common.add("ordering-key", "ordering_key", asFilledText, "deliver webhooks with the same `key` one at a time, in order")
	common.add("idempotency-key", "idempotency_key", asFilledText, "publish only once with this `key`; line N of a file uses KEY:N")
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
			return usageError{errors.New("the argument must be a file name; to give the JSON itself, use --data")}
		case strings.HasPrefix(*data, "@"):
			return usageError{errors.New("--data takes JSON, not a file; give the file name as the argument, without @")}
		case strings.Contains(name, "://"):
			return usageError{errors.New("the argument must be a file name; to give a URL, use --url")}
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
	// A JSON string cannot hold a raw line break, so this changes no value.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New(`the input is empty; give JSON, such as {"user_id": 42}`)
	}
	if line, err := checkJSON(text); err != nil {
		if looksLikeLines(text) {
			return fmt.Errorf("line %d: the input has more than one JSON value; to send each line, add --lines", line)
		}
		return fmt.Errorf("line %d: %w", line, err)
	}
	noun, request, err := newRequest(common, text)
	if err != nil {
		return err
	}
	return report(s, "POST /v1/"+noun+"s", request, accepted(noun))
}

// looksLikeLines reports that the first line is a whole JSON value, and that the next line starts in the same way.
func looksLikeLines(text []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return json.Valid(first) && bytes.HasPrefix(bytes.TrimSpace(rest), first[:1])
}

func accepted(noun string) func(io.Writer, wire.Receipt) {
	show := map[string]string{"webhook": "show", "event": "show --event"}[noun]
	return func(out io.Writer, answer wire.Receipt) {
		fmt.Fprintf(out, "Accepted %s %d. Follow it with: hookqueue %s %[2]d\n", noun, answer.ID, show)
	}
}

// newRequest makes the request for a "webhook" or an "event" out of the flags and some well-formed JSON.
func newRequest(common client.Object, text []byte) (noun string, request client.Object, err error) {
	request = maps.Clone(common)
	if common["url"] != nil || common["endpoint_id"] != nil || common["type"] != nil {
		request["payload"] = json.RawMessage(bytes.TrimSpace(text))
	} else if err := addWholeRequest(request, text); err != nil {
		return "", nil, err
	}
	if request["type"] != nil {
		return "event", request, nil
	}
	return "webhook", request, nil
}

// addWholeRequest copies the fields of text over those that the flags gave.
// Only --tenant wins over the text, since one client's file must not reach another's endpoints.
func addWholeRequest(request client.Object, text []byte) error {
	var own map[string]json.RawMessage
	err := json.Unmarshal(text, &own)
	isWebhook, isEvent := own["url"] != nil || own["endpoint_id"] != nil, own["type"] != nil
	if err != nil || own["payload"] == nil || isWebhook == isEvent {
		return errors.New(`no destination; give --url or --event-type or --endpoint, ` +
			`or JSON with "payload" and one of "url", "type" and "endpoint_id"`)
	}
	if tenant, given := request["tenant"]; given {
		if named := tenantOf(text); named != "" && named != tenant {
			return fmt.Errorf("its tenant is %.80q, which differs from --tenant; remove one of the two", named)
		}
		// The engine reads a field's name in any letter case.
		maps.DeleteFunc(own, func(name string, _ json.RawMessage) bool { return strings.EqualFold(name, "tenant") })
	}
	for name, value := range own {
		request[name] = value
	}
	return nil
}
