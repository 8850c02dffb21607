package endpointfile

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hookqueue/hookqueue/shared/wire"
)

var (
	// reference is ${NAME} or ${NAME:-default}. $${ is a plain ${.
	reference     = regexp.MustCompile(`\$\$\{|\$\{([A-Za-z_]\w*)(:-[^}]*)?\}|\$\{`)
	shellVariable = regexp.MustCompile(`\$[A-Z][A-Z0-9_]+\b`)
	secretField   = regexp.MustCompile(`^headers\.|^oauth2\.params\.|^(\w+\.)?(client_)?secret$|^tls\.key$`)
)

// expand fills in the environment variables.
// JavaScript has its own ${…}, so a script is expanded only if all of it is one reference.
func (r reader) expand(n *yaml.Node, p place) (text string, err error) {
	if p.field == "script" && reference.FindString(n.Value) != n.Value {
		return n.Value, nil
	}
	text = reference.ReplaceAllStringFunc(n.Value, func(found string) string {
		parts := reference.FindStringSubmatch(found)
		name, fallback := parts[1], parts[2]
		value := r.getenv(name)
		switch {
		case found == "$${":
			return "${"
		case name == "":
			err = at(n, "%s has a ${ that is not ${NAME} or ${NAME:-default}; for the text itself, write $${", p.field)
		case value == "" && fallback == "":
			// A CI server gives an empty text for a secret that it lacks. Accepting that would clear the setting.
			err = at(n, "%s needs the environment variable %s, which is empty or not set", p.field, name)
		case value == "":
			return strings.TrimPrefix(fallback, ":-")
		}
		r.fromEnvironment[p.setting()] = true
		return value
	})
	return text, err
}

// checkSecret catches mistakes that would overwrite a stored secret. The output masks secrets, so it would not show them.
func checkSecret(n *yaml.Node, p place, expanded string) error {
	switch {
	case !secretField.MatchString(p.field):
		return nil
	case n.Style == 0 && shellVariable.MatchString(n.Value):
		return at(n, "%s has a $NAME; write ${NAME} for a variable, or put the value in quotes", p.field)
	case strings.Contains(expanded, wire.Masked) && expanded != wire.Masked:
		return at(n, "%s is masked only in part; give the real value, or only '%s' to keep the stored one", p.field, wire.Masked)
	default:
		return nil
	}
}
