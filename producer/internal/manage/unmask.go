package manage

import (
	"regexp"
	"strings"

	"github.com/hookqueue/hookqueue/shared/wire"
)

const damagedMask = "is partly the mask (********); to keep the value, put all eight asterisks back; to change it, delete them all and type the new one"

// partOfMask is some of the asterisks, perhaps with something typed before or after them, on one line.
var partOfMask = regexp.MustCompile(`^(\*{3,}|\*{6,}[^*\n]+|[^*\n]+\*{6,})$`)

// isDamagedMask reports a mistake in a field that showed the mask. Saving it would replace a secret with asterisks.
func isDamagedMask(given string) bool {
	given = strings.TrimSpace(given)
	return given != wire.Masked && partOfMask.MatchString(given)
}

// unmasked is the real value for a masked one that was sent back.
func unmasked(field, given, old string) (string, error) {
	switch {
	case isDamagedMask(given) && old != "":
		return "", refuse(Invalid, field, damagedMask)
	case strings.TrimSpace(given) != wire.Masked:
		return given, nil
	case old == "":
		return "", refuse(Invalid, field, "is masked, but the endpoint has no saved value to keep; give the real value")
	default:
		return old, nil
	}
}

func unmask(field string, given, old map[string]string) (map[string]string, error) {
	for name, value := range given {
		if isDamagedMask(value) && old[name] != "" {
			return nil, refuse(Invalid, field, "has a value for %q that "+damagedMask, name)
		}
		if value != wire.Masked {
			continue
		}
		var known bool
		if given[name], known = old[name]; !known {
			return nil, refuse(Invalid, field, "has a masked value for %q, which the endpoint does not have yet; give the real value", name)
		}
	}
	return given, nil
}
