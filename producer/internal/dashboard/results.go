package dashboard

import (
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
)

// guessTime is how long a search that finds nothing goes on to other readings of its text.
const guessTime = time.Second

// results are one page of a search, for webhooks or for events.
type results[T any] struct {
	manage.Page[T]
	Path   string // of the list
	Search search // with the reading that was used
	Later  bool   // this is not the first page
}

// find tries each reading of the text until one finds something, unless the visitor has chosen one.
func find[T any](path string, s search, cursor string, list func(search, string) (manage.Page[T], error)) (results[T], error) {
	began, chosen := time.Now(), s.As != "" || cursor != ""
	s.As = s.Reading()
	page, err := list(s, cursor)
	found := results[T]{page, path, s, cursor != ""}
	for _, other := range s.Readings() {
		if chosen || len(found.Items) > 0 || found.StoppedEarly || time.Since(began) > guessTime {
			break
		}
		// A number is read as an id or as a part of a URL only on request: that nearly always finds a row, but the wrong one.
		if other == found.Search.As || s.ID() != 0 && other != asValue {
			continue
		}
		s.As = other
		if page, err := list(s, ""); err == nil && len(page.Items) > 0 {
			return results[T]{page, path, s, false}, nil
		}
	}
	return found, err
}
