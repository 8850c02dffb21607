package dashboard

import (
	"cmp"
	"regexp"
	"strings"

	bcp47 "golang.org/x/text/language"
	"golang.org/x/text/message"
)

// phrase is English for people, perhaps with the verbs of fmt. Each constant of this type must be in languages/pt-BR.txt,
// and so must each [[marked part]] of a template, which must stand on one line. A test fails for a missing or unused translation.
// A form's refusal is translated by the format that makes it, in languages/pt-BR.refusals.txt.
type phrase string

// language is one that the pages can be shown in.
type language struct {
	tag      bcp47.Tag
	printer  *message.Printer
	phrases  map[string]string // by their English
	refusals []refusalWords
}

var (
	english    = &language{tag: bcp47.English, printer: message.NewPrinter(bcp47.English)}
	portuguese = &language{
		tag: bcp47.BrazilianPortuguese, printer: message.NewPrinter(bcp47.BrazilianPortuguese),
		phrases: readPairs("languages/pt-BR.txt"), refusals: compileRefusals(readPairs("languages/pt-BR.refusals.txt")),
	}
)

// chooseLanguage gives the first of the browser's that the pages have.
func chooseLanguage(acceptLanguage string) *language {
	wanted, _, _ := bcp47.ParseAcceptLanguage(acceptLanguage)
	for _, tag := range wanted {
		switch base, _ := tag.Base(); base.String() {
		case "pt":
			return portuguese
		case "en":
			return english
		}
	}
	return english
}

// readPairs reads a line of English, its translation on the next, and an empty line, again and again.
func readPairs(file string) map[string]string {
	pairs := map[string]string{}
	for pair := range strings.SplitSeq(strings.TrimSpace(string(must(files.ReadFile(file)))), "\n\n") {
		original, translation, _ := strings.Cut(pair, "\n")
		pairs[original] = translation
	}
	return pairs
}

func (l *language) translate(text string) string { return cmp.Or(l.phrases[text], text) }

func (l *language) say(p phrase, args ...any) string {
	if len(args) == 0 {
		return l.translate(string(p))
	}
	return l.printer.Sprintf(l.translate(string(p)), args...)
}

// plural chooses from "# webhook|# webhooks", and puts the number in place of the #.
func (l *language) plural(n int, forms phrase) string {
	chosen, other, _ := strings.Cut(l.say(forms), "|")
	if n != 1 {
		chosen = other
	}
	return strings.Replace(chosen, "#", l.number(n), 1)
}

var markedPart = regexp.MustCompile(`\[\[(.+?)\]\]`)

// translateTemplate works on the source, so a sentence keeps its tags and actions, and html/template still escapes every value.
func (l *language) translateTemplate(source string) string {
	return markedPart.ReplaceAllStringFunc(source, func(marked string) string { return l.translate(strings.Trim(marked, "[]")) })
}
