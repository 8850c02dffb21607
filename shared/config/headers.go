package config

import (
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/net/http/httpguts"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

const headersExample = `{"User-Agent": "WordPress", "X-Site": "blog"}`

// headers quotes neither the parser's error nor a malformed name, since either may hold a piece of a value.
func headers(value string) (map[string]string, error) {
	var object map[string]any
	if json.Unmarshal([]byte(value), &object) != nil || object == nil {
		return nil, errors.New("must be a JSON object; in a shell or an env file, put it in single quotes: '" + headersExample + "'")
	}
	texts := map[string]string{}
	for name, member := range object {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, errors.New("has an invalid header name; use only letters, digits and hyphens, as in " + headersExample)
		}
		text, isText := member.(string)
		if !isText {
			return nil, fmt.Errorf("has a value for %q that is not text; put it in double quotes", name)
		}
		texts[name] = text
	}
	return texts, webhook.CheckHeaders(texts)
}
