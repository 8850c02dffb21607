package endpointfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The fields whose values are not all text. Elsewhere, 007 and true stay as they were typed, as a client's id must.
var (
	numbersAndSwitches = []string{
		"max_concurrency", "rate_limit", "final_statuses", "timeout_seconds", "retry_delays_seconds", "debounce_seconds",
		"success_statuses", "direct_only", "tls.legacy",
	}
	filters = []string{"filter", "success"}
)

// place is where a value stands.
type place struct {
	path  string // endpoints[2].tls.legacy
	field string // tls.legacy; in lower case, since the engine takes a name in any
}

func (p place) inside(name string) place {
	return place{path: p.path + "." + name, field: strings.TrimPrefix(p.field+"."+strings.ToLower(name), ".")}
}

// setting is the endpoint's own field that the value is a part of.
func (p place) setting() string {
	first, _, _ := strings.Cut(p.field, ".")
	return first
}

// reader turns one endpoint's values from YAML's into JSON's.
type reader struct {
	getenv          func(name string) string
	lines           map[string]int
	fromEnvironment map[string]bool // by setting
}

func (r reader) value(n *yaml.Node, p place) (any, error) {
	if r.lines[p.path] == 0 {
		r.lines[p.path] = n.Line
	}
	switch n = resolved(n); n.Kind {
	case yaml.MappingNode:
		return r.object(n, p)
	case yaml.SequenceNode:
		return r.list(n, p)
	default:
		return r.scalar(n, p)
	}
}

func (r reader) object(n *yaml.Node, p place) (any, error) {
	var fields map[string]yaml.Node
	if n.Decode(&fields) != nil {
		return nil, at(n, "a field's name must be plain text")
	}
	for pair := range slices.Chunk(n.Content, 2) {
		r.lines[p.inside(pair[0].Value).path] = pair[0].Line
	}
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var err error
		if object[name], err = r.value(new(fields[name]), p.inside(name)); err != nil {
			return nil, err
		}
	}
	return object, nil
}

func (r reader) list(n *yaml.Node, p place) (any, error) {
	list := make([]any, len(n.Content))
	for i, item := range n.Content {
		var err error
		if list[i], err = r.value(item, p); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (r reader) scalar(n *yaml.Node, p place) (any, error) {
	switch isNull := n.ShortTag() == "!!null"; {
	case isNull && n.Value == "" && p.field != "description":
		// Read as null, it would clear a secret, subscribe to every event, or make a filter that nothing passes.
		return nil, fmt.Errorf("line %d: a field has no value; "+
			"put a space after its colon, and quotes around a value that starts with # or &", r.lines[p.path])
	case isNull:
		return json.RawMessage("null"), nil
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		return nil, at(n, "%s starts with !, which YAML reads as a tag; put the value in quotes", p.field)
	}
	text, err := r.expand(n, p)
	if err := cmp.Or(err, checkSecret(n, p, text)); err != nil {
		return nil, err
	}
	unquotedInFilter := slices.Contains(filters, p.setting()) && n.Style == 0
	typed := unquotedInFilter || slices.Contains(numbersAndSwitches, p.field)
	if literal := strings.ToLower(text); typed && jsonLiteral.MatchString(literal) {
		return json.RawMessage(literal), nil
	}
	return text, nil
}

// jsonLiteral goes to the engine as it was typed, so a large id is not rounded.
var jsonLiteral = regexp.MustCompile(`^(true|false|-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?)$`)
