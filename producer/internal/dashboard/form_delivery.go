package dashboard

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// sections are the collapsible parts of the endpoint's form. Their fields have the API's names, so a refusal can mark its field.
var sections = map[string][]string{
	"request":   {"method", "format", "script"},
	"answers":   {"success", "success_statuses", "final_statuses", "timeout_seconds", "retry_delays_seconds"},
	"which":     {"name", "direct_only", "debounce_seconds", "debounce_by"},
	"oauth2":    {"oauth2.token_url", "oauth2.client_id", "oauth2.client_secret", "oauth2.scopes", "oauth2.params"},
	"tls":       {"tls.certificate", "tls.key", "tls.ca", "tls.legacy"},
	"signature": {"signature.scheme", "signature.secret", "signature.header"},
}

// sectionFields holds the text of each field that the form sent. A page from an older version sends none, and so clears none.
type sectionFields map[string]string

func readSections(form url.Values) sectionFields {
	f := sectionFields{}
	for _, names := range sections {
		for _, name := range names {
			if !form.Has(name) {
				continue
			}
			// A browser sends each line break as CRLF.
			f[name] = strings.ReplaceAll(strings.ToValidUTF8(form.Get(name), "\uFFFD"), "\r\n", "\n")
			// Trimming a script would shift the line numbers of its errors, and a secret may start or end with a space.
			if name != "script" && !strings.HasSuffix(name, "secret") {
				f[name] = strings.TrimSpace(f[name])
			}
		}
	}
	return f
}

func fillSections(e webhook.Endpoint) (f sectionFields, err error) {
	r := e.Rules
	f = sectionFields{
		"name": e.Name, "method": r.Method, "format": r.Format, "direct_only": ticked(r.DirectOnly),
		"success_statuses":     strings.Join(batch.Map(r.SuccessStatuses, strconv.Itoa), ", "),
		"final_statuses":       strings.Join(batch.Map(r.FinalStatuses, strconv.Itoa), ", "),
		"timeout_seconds":      limitText(r.Timeout),
		"retry_delays_seconds": strings.Join(batch.Map(r.RetryDelays, limitText), ", "),
		"debounce_seconds":     limitText(r.Debounce), "debounce_by": r.DebounceBy,
	}
	if e.Credentials != nil {
		f.fillCredentials(*e.Credentials)
	}
	if len(r.Success) > 0 {
		f["success"], err = compactJSON(r.Success)
	}
	return f, err
}

func ticked(on bool) string {
	if on {
		return "on"
	}
	return ""
}

func (f sectionFields) text(name string) wire.Optional[string] {
	value, given := f[name]
	return wire.Optional[string]{Given: given, Value: value}
}

func (f sectionFields) settings() (s wire.DeliverySettings, err error) {
	s = wire.DeliverySettings{
		Method: f.text("method"), Format: f.text("format"), Script: f.text("script"), DebounceBy: f.text("debounce_by"),
	}
	s.DirectOnly = wire.Optional[bool]{Given: f.text("direct_only").Given, Value: f["direct_only"] != ""}
	if success := f.text("success"); success.Given {
		s.Success = json.RawMessage(cmp.Or(success.Value, "null"))
		if !json.Valid(s.Success) {
			return s, invalid("success", `is not JSON; write an object such as {"ok": true}`)
		}
	}
	const notSeconds = "must be a number of seconds, such as 60 or 0.5"
	var problems [6]error
	s.Timeout, problems[0] = parsed(f, "timeout_seconds", parseSeconds, notSeconds)
	s.Debounce, problems[1] = parsed(f, "debounce_seconds", parseSeconds, notSeconds)
	s.RetryDelays, problems[2] = parsed(f, "retry_delays_seconds", listOf(parseSeconds),
		"must be numbers of seconds, such as 10, 60, 3600")
	s.FinalStatuses, problems[3] = parsed(f, "final_statuses", listOf(strconv.Atoi), "must be statuses, such as 400, 422")
	statuses, err := parsed(f, "success_statuses", listOf(strconv.Atoi), "must be statuses, such as 400, 422")
	s.SuccessStatuses, problems[4] = wire.Optional[wire.SuccessStatuses]{Given: statuses.Given, Value: statuses.Value}, err
	problems[5] = f.setCredentials(&s)
	return s, cmp.Or(problems[:]...)
}

// parsed reads a field that is not text. An empty one clears its setting.
func parsed[T any](f sectionFields, name string, parse func(string) (T, error), problem string) (wire.Optional[T], error) {
	text, given := f[name]
	if text == "" {
		return wire.Optional[T]{Given: given}, nil
	}
	value, err := parse(text)
	if err != nil {
		return wire.Optional[T]{}, invalid(name, problem)
	}
	return wire.Give(value), nil
}

func parseSeconds(text string) (webhook.Seconds, error) {
	seconds, err := strconv.ParseFloat(text, 64)
	return webhook.Seconds(seconds), err
}

func listOf[T any](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) (list []T, err error) {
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
