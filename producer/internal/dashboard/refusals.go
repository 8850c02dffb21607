package dashboard

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
)

// refused gives the refusal in err, if that is what it is, for a form to show beside what was typed.
func (v *visit) refused(err error) *manage.Refusal {
	refusal, is := errors.AsType[*manage.Refusal](err)
	if is {
		v.status = refusalStatus(refusal)
	}
	return refusal
}

func refusalStatus(r *manage.Refusal) int {
	switch r.Objection {
	case manage.Forbidden:
		return http.StatusForbidden
	case manage.Conflict:
		return http.StatusConflict
	default:
		return http.StatusUnprocessableEntity
	}
}

func invalid(field, problem string) error {
	return &manage.Refusal{Objection: manage.Invalid, Field: field, Problem: problem}
}

// refusalWords translate a refusal that another package has already formatted, by matching it against its format.
type refusalWords struct {
	made        *regexp.Regexp
	translation string // with %s for each of the format's verbs
}

var verb = regexp.MustCompile(`%(\\\.\d+)?[dgqsv]`) // in a quoted format

// compileRefusals puts the longest first, since a short format may also fit a longer one's text.
func compileRefusals(pairs map[string]string) (all []refusalWords) {
	for format, translation := range pairs {
		pattern := "^" + verb.ReplaceAllString(regexp.QuoteMeta(format), "(.*)") + "$"
		all = append(all, refusalWords{regexp.MustCompile(pattern), translation})
	}
	slices.SortFunc(all, func(a, b refusalWords) int { return len(b.made.String()) - len(a.made.String()) })
	return all
}

// sentence names the field as the screen does. A rare refusal has no translation, and is all in English.
func (l *language) sentence(r *manage.Refusal) string {
	for _, words := range l.refusals {
		if match := words.made.FindStringSubmatch(r.Problem); match != nil {
			values := batch.Map(match[1:], func(value string) any { return value })
			return l.say(fieldName(r.Field)) + ": " + fmt.Sprintf(words.translation, values...) + "."
		}
	}
	return string(fieldName(r.Field)) + " " + r.Problem + "."
}
