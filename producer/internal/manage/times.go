package manage

import (
	"strings"
	"time"
)

func parseDeliverAt(text string) (time.Time, error) {
	at, err := parseTime("deliver_at", text)
	if at.After(time.Now().AddDate(100, 0, 0)) {
		return at, refuse(Invalid, "deliver_at", "is more than a hundred years away; check the year")
	}
	return at, err
}

// parseTime reads RFC 3339, and the forms of it that databases and PHP write: a space for the T, and a shorter offset.
func parseTime(field, text string) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	for _, offset := range []string{"Z07:00", "Z0700", "Z07"} {
		if at, err := time.Parse("2006-01-02T15:04:05"+offset, strings.Replace(text, " ", "T", 1)); err == nil {
			return at, nil
		}
	}
	return time.Time{}, refuse(Invalid, field, "must be a time with its zone, such as 2030-01-31T09:00:00Z or 2030-01-31T06:00:00-03:00")
}

func parseBound(field, text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day, nil
	}
	// The + of an offset arrives as a space unless it was encoded.
	if i := strings.LastIndexByte(text, ' '); i > len(time.DateOnly) {
		text = text[:i] + "+" + text[i+1:]
	}
	return parseTime(field, text)
}
