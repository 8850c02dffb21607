package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

var (
	asSeconds       = once(parseSeconds)
	asListOfSeconds = listOf(parseSeconds)

	asWholeSeconds = once(func(text string) (int64, error) {
		seconds, err := parseSeconds(text)
		return int64(seconds), err
	})

	asPast   = once(func(text string) (string, error) { return parseTime(text, time.Now(), -1) })
	asFuture = once(func(text string) (string, error) { return parseTime(text, time.Now(), +1) })
)

var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// parseTime reads a date or a time, which is in now's zone unless it names another.
// It also reads a duration, as that long before now (direction -1) or after it (+1).
func parseTime(text string, now time.Time, direction int) (string, error) {
	if duration, ok := parseDuration(text); ok {
		return now.Add(time.Duration(direction) * duration).Format(time.RFC3339Nano), nil
	}
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range timeLayouts {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t.Format(time.RFC3339Nano), nil
		}
	}
	return "", errors.New("it must be a duration such as 30m, 2h or 7d, " +
		"or a time such as 2026-03-31, '2026-03-31 14:30' or 2026-03-31T14:30:00Z")
}

// parseDuration is time.ParseDuration with whole days, and without negative values.
func parseDuration(text string) (time.Duration, bool) {
	text = strings.TrimSpace(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		days, err := strconv.ParseUint(number, 10, 16)
		return time.Duration(days) * 24 * time.Hour, err == nil
	}
	duration, err := time.ParseDuration(text)
	return duration, err == nil && duration >= 0
}

func parseSeconds(text string) (float64, error) {
	duration, ok := parseDuration(text)
	if !ok {
		return 0, errors.New("a duration needs a unit, such as 30s, 5m, 12h or 7d")
	}
	return duration.Seconds(), nil
}
