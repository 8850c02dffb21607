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

// sections are the closed parts of the endpoint's form. Their fields have the API's names, so a refusal finds its own.
var sections = map[string][]string{
	"request":   {"method", "format", "script"},
	"answers":   {"success", "success_statuses", "final_statuses", "timeout_seconds", "retry_delays_seconds"},
	"which":     {"name", "direct_only", "debounce_seconds", "debounce_by"},
	"oauth2":    {"oauth2.token_url", "oauth2.client_id", "oauth2.client_secret", "oauth2.scopes", "oauth2.params"},
	"tls":       {"tls.certificate", "tls.key", "tls.ca", "tls.legacy"},
	"signature": {"signature.scheme", "signature.secret", "signature.header"},
}

// sectionFields holds the text of each field that the form named. A page from an older version names none, and so clears none.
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
			// A script's first lines count in the numbers of its errors, and a secret is any text.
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
		"success_statuses": strings.Join(batch.Map(r.SuccessStatuses, strconv.Itoa), ", "),
		"final_statuses":   strings.Join(batch.Map(r.FinalStatuses, strconv.Itoa), ", "),
		"timeout_seconds":  secondsText(r.Timeout), "retry_delays_seconds": strings.Join(batch.Map(r.RetryDelays, secondsText), ", "),
		"debounce_seconds": secondsText(r.Debounce), "debounce_by": r.DebounceBy,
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

func secondsText(s webhook.Seconds) string {
	if s == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(s), 'f', -1, 64)
}

func (f sectionFields) text(name string) wire.Optional[string] {
	value, given := f[name]
	return wire.Optional[string]{Given: given, Value: value}
}

func (f sectionFields) settings() (s wire.DeliverySettings, err error) {
	s = wire.DeliverySettings{Method: f.text("method"), Format: f.text("format"), Script: f.text("script"), DebounceBy: f.text("debounce_by")}
	s.DirectOnly = wire.Optional[bool]{Given: f.text("direct_only").Given, Value: f["direct_only"] != ""}
	if success := f.text("success"); success.Given {
		if s.Success = json.RawMessage(cmp.Or(success.Value, "null")); !json.Valid(s.Success) {
			return s, invalid("success", `is not JSON; write an object such as {"ok": true}`)
		}
	}
	var problems [6]error
	s.Timeout, problems[0] = parsed(f, "timeout_seconds", parseSeconds, "must be a number of seconds, such as 60 or 0.5")
	s.Debounce, problems[1] = parsed(f, "debounce_seconds", parseSeconds, "must be a number of seconds, such as 60 or 0.5")
	s.RetryDelays, problems[2] = parsed(f, "retry_delays_seconds", listOf(parseSeconds), "must be numbers of seconds, such as 10, 60, 3600")
	s.FinalStatuses, problems[3] = parsed(f, "final_statuses", listOf(strconv.Atoi), "must be statuses, such as 400, 422")
	statuses, err := parsed(f, "success_statuses", listOf(strconv.Atoi), "must be statuses, such as 400, 422")
	s.SuccessStatuses, problems[4] = wire.Optional[wire.SuccessStatuses]{Given: statuses.Given, Value: statuses.Value}, err
	problems[5] = f.setCredentials(&s)
	return s, cmp.Or(problems[:]...)
}

// parsed reads a field that is not text. An empty one clears its setting.
func parsed[T any](f sectionFields, name string, parse func(string) (T, error), problem string) (setting wire.Optional[T], err error) {
	if _, setting.Given = f[name]; f[name] == "" {
		return setting, nil
	}
	if setting.Value, err = parse(f[name]); err != nil {
		return setting, invalid(name, problem)
	}
	return setting, nil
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
