package manage

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"github.com/hookqueue/hookqueue/shared/store"
)

func cursor(at store.Position) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d,%s", at.ID, at.CreatedAt))
}

var cursorText = regexp.MustCompile(`^(-?\d{1,18}),([\d :.-]*)$`)

func parseCursor(text string) (store.Position, error) {
	if text == "" {
		return store.Position{}, nil
	}
	decoded, _ := base64.RawURLEncoding.DecodeString(text)
	match := cursorText.FindStringSubmatch(string(decoded))
	if match == nil {
		return store.Position{}, errBadCursor
	}
	id, err := strconv.ParseInt(match[1], 10, 64)
	return store.Position{CreatedAt: match[2], ID: id}, err
}

var errBadCursor = refuse(Invalid, "cursor", "must be the next_cursor of the previous answer, unchanged")

// parseIDCursor reads the cursor of a list that is in the order of its ids.
func parseIDCursor(text string) (int64, error) {
	after, err := strconv.ParseInt(cmp.Or(text, "0"), 10, 64)
	if err != nil {
		return 0, errBadCursor
	}
	return after, nil
}

// pageByID cuts a list that was read with one item to spare.
func pageByID[T any](items []T, limit int, id func(T) int64) Page[T] {
	if len(items) <= limit {
		return Page[T]{Items: items}
	}
	return Page[T]{Items: items[:limit], Place: Place{NextCursor: strconv.FormatInt(id(items[limit-1]), 10)}}
}
