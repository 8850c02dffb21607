package webhook

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"
)

// The usual mistakes in a pasted URL. Rows that already wait are judged by the same rules,
// so only a URL that can reach no receiver is refused.
var (
	errWrapped     = errors.New("must start with https:// or http://; remove the quotes, brackets or words before that")
	errTwoSchemes  = errors.New("has http:// or https:// twice; keep one")
	errPlaceholder = errors.New("needs a host, and has a placeholder there; write the receiver's real host name")
	errPassword    = errors.New(`needs a host after its last @; percent-encode the password: # as %23, / as %2F, ? as %3F, \ as %5C`)
	errBackslash   = errors.New(`needs a host, and has a \ in it; write / in its place`)
	errSpace       = errors.New("needs a host, and has a space in it; remove the space, or the text after the URL")
	errNoHost      = errors.New("needs a host and, if it has a port, a numeric one, as in https://example.com:8443/hook")
	errPunctuation = errors.New("has punctuation in its host, such as a comma, a quote or a bracket; remove it")
	errDots        = errors.New("has a host with a dot too many, or one that was shortened with dots; copy the whole host name")
	errIPv4        = errors.New("has a host that is not an IP address; an IP address has four numbers from 0 to 255")
)

var (
	hasScheme   = regexp.MustCompile(`(?i)^[^/]+https?://`)
	twoSchemes  = regexp.MustCompile(`(?i)^(https?(:/|//)|[^/?#@]*https?://)`)
	hashInLogin = regexp.MustCompile(`^[^/?#]*:[^/?#]*#.*@(.*)`)
	// Parts with a leading zero are left to the resolver, which may read them as octal.
	dottedNumbers = regexp.MustCompile(`^((0|[1-9]\d*)\.){3,}(0|[1-9]\d*)$`)
)

// whyUnreadable names the mistake in a URL that has no readable host. rest is all that follows the scheme.
func whyUnreadable(authority, rest string) error {
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	switch {
	case strings.Contains(authority, ":") && strings.Contains(rest[len(authority)-len(host):], "@"):
		return errPassword
	case strings.Contains(host, `\`):
		return errBackslash
	case strings.Contains(authority, `\`):
		return errPassword
	case strings.ContainsAny(host, "{}<>$"):
		return errPlaceholder
	case strings.Contains(authority, " "):
		return errSpace
	default:
		return errNoHost
	}
}

// hostMistake names the mistake that made a host which no resolver knows.
func hostMistake(host, rest string) error {
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
		return nil
	}
	switch {
	case (host == "http" || host == "https" || strings.Contains(rest, "://")) && twoSchemes.MatchString(rest):
		return errTwoSchemes
	case strings.Contains(rest, "#") && cutInPassword(host, rest):
		return errPassword
	case strings.ContainsAny(host, "<>$*"):
		return errPlaceholder
	case strings.ContainsFunc(host, notInAName):
		return errPunctuation
	case strings.HasPrefix(host, "."), strings.Contains(host, ".."):
		return errDots
	case dottedNumbers.MatchString(host):
		return errIPv4
	default:
		return nil
	}
}

// cutInPassword reports a URL such as https://shop:2024#pw@host/x, whose user and half password were read as the host and port.
func cutInPassword(host, rest string) bool {
	afterAt := hashInLogin.FindStringSubmatch(rest)
	return afterAt != nil && (!strings.Contains(host, ".") || strings.Contains(afterAt[1], "/"))
}

func notInAName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("._-", r)
}
