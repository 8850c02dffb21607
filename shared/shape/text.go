package shape

import (
	"regexp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	ellipsis       = "…"
	zeroWidthSpace = "\u200b"
	zeroWidthJoin  = '\u200d'
	maxLink        = 2048 // Discord's limit for the url of an embed
)

// OneLine makes anybody's text safe as one line. It leaves single spaces between words,
// and no control character that could start a line or reverse the text.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func unescaped(text string) string { return text }

// fit escapes as much of a text as stays within the limit. It cuts before escaping, so that no escape is cut in half.
func fit(text string, limit int, escape func(string) string) string {
	// No character is longer than UTFMax, so the rest cannot fit.
	runes := []rune(text[:min(len(text), (limit+1)*utf8.UTFMax)])
	if whole := escape(string(runes)); length(whole) <= limit {
		return whole
	}
	cut := func(n int) string { return escape(string(runes[:n]) + ellipsis) }
	n := sort.Search(len(runes), func(n int) bool { return length(cut(n)) > limit }) - 1
	for n > 0 && (unicode.IsMark(runes[n]) || runes[n] == zeroWidthJoin || runes[n-1] == zeroWidthJoin) {
		n--
	}
	return cut(n)
}

// length counts an emoji as two, as UTF-16 does: the stricter reading of the services' "characters".
func length(text string) int { return len(utf16.Encode([]rune(text))) }

var inlineTag = regexp.MustCompile(`^(a|abbr|b|code|del|em|i|mark|s|span|strong|sub|sup|u)$`)

// withoutMarkup gives the first words that a reader of the HTML would see.
func withoutMarkup(markup string) string {
	var words strings.Builder
	tokens, hidden := html.NewTokenizer(strings.NewReader(markup)), false
	for words.Len() < maxText && tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type == html.TextToken && !hidden {
			words.WriteString(token.Data)
		} else if !inlineTag.MatchString(token.Data) {
			words.WriteByte(' ')
		}
		hidden = token.Type == html.StartTagToken && (token.Data == "script" || token.Data == "style")
	}
	return words.String()
}

// plainLink holds nothing that ends a link in any of the services, and no user that could pass for the host.
var plainLink = regexp.MustCompile(`^https?://[\w.:\[\]-]+([/?#][^\s"<>|\\]*)?$`)

var linkEscapes = strings.NewReplacer("|", "%7C", `\`, "%5C")

// safeLink is empty for anything but a web address.
func safeLink(raw string) string {
	target, err := webhook.ParseTarget(raw)
	if err != nil {
		return ""
	}
	_, target.Fragment, _ = strings.Cut(raw, "#")
	link := linkEscapes.Replace(target.String())
	if len(link) > maxLink || !plainLink.MatchString(link) {
		return ""
	}
	return link
}
