package webhook

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// MaxURL is the most bytes that a URL may have.
const MaxURL = 2048

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Target is a URL that can be requested.
type Target struct{ *url.URL }

// ParseTarget reads a URL as a browser's address bar would. Its errors never quote the URL, which may hold a secret.
func ParseTarget(raw string) (Target, error) {
	raw = lineBreaks.Replace(strings.TrimFunc(raw, invisible))
	scheme, rest, _ := strings.Cut(raw, "://")
	scheme = strings.ToLower(scheme)
	if defaultPorts[scheme] == "" {
		if hasScheme.MatchString(raw) {
			return Target{}, errWrapped
		}
		return Target{}, errors.New("must start with https:// or http://")
	}
	sent, _, _ := strings.Cut(rest, "#")
	end := strings.IndexAny(sent, "/?")
	if end < 0 {
		end = len(sent)
	}
	path, query, asks := strings.Cut(sent[end:], "?")
	parsed, err := url.Parse(scheme + "://" + escapeLogin(sent[:end]) + escape(path, unfitInPath))
	if err != nil || parsed.Hostname() == "" {
		return Target{}, whyUnreadable(sent[:end], rest)
	}
	parsed.RawQuery, parsed.ForceQuery = escape(query, unfitInQuery), asks
	if parsed.Host, err = asciiHost(parsed); err != nil {
		return Target{}, err
	}
	if err := hostMistake(parsed.Hostname(), rest); err != nil {
		return Target{}, err
	}
	return Target{parsed}, nil
}

// Address is the host and port: all of a URL that may be logged.
func (t Target) Address() string {
	return net.JoinHostPort(t.Hostname(), cmp.Or(t.Port(), defaultPorts[t.Scheme]))
}

// AddressOf is the Address of a URL, or nothing if it has none.
func AddressOf(url string) string {
	target, err := ParseTarget(url)
	if err != nil {
		return ""
	}
	return target.Address()
}

// Origin names the destination of a bare URL.
func (t Target) Origin() string { return t.Scheme + "://" + t.Address() }

var lineBreaks = strings.NewReplacer("\t", "", "\r", "", "\n", "")

func invisible(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
}

func asciiHost(u *url.URL) (string, error) {
	if port, _ := strconv.Atoi(cmp.Or(u.Port(), "1")); port < 1 || port > 65535 {
		return "", errors.New("has a port outside 1 to 65535")
	}
	if !strings.ContainsFunc(u.Host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(u.Host), nil
	}
	host, err := idna.Lookup.ToASCII(u.Hostname())
	if err != nil || host == "" || !utf8.ValidString(u.Host) {
		return "", errors.New("has a host that is not a valid domain name")
	}
	if u.Port() != "" {
		host += ":" + u.Port()
	}
	return host, nil
}

// What cannot travel in each part of a URL, beside spaces and all that is not ASCII. A % is unfit unless it starts an escape.
const (
	unfitInQuery = `"<>`
	unfitInPath  = unfitInQuery + "%\\^`{|}" // net/url would otherwise encode all of the path anew
	// A backslash stays, and is refused: a browser ends the host there, so the two would disagree on where the URL leads.
	unfitInLogin = unfitInQuery + "%^`{|}[]"
)

// escapeLogin encodes the user and password. A space before the password is more likely the end of the URL.
func escapeLogin(authority string) string {
	at := strings.LastIndexByte(authority, '@')
	if user, _, _ := strings.Cut(authority, ":"); at < 0 || strings.Contains(user, " ") {
		return authority
	}
	return escape(authority[:at], unfitInLogin) + authority[at:]
}

// escape percent-encodes only what cannot travel, so that existing escapes such as %2F stay as they are.
func escape(part, unfit string) string {
	var out strings.Builder
	for i := range len(part) {
		c := part[i]
		isUnfit := c <= ' ' || c > '~' || strings.IndexByte(unfit, c) >= 0
		if isUnfit && (c != '%' || !startsEscape(part[i:])) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func startsEscape(s string) bool {
	_, err := url.PathUnescape(s[:min(3, len(s))])
	return err == nil
}
