package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var noon = time.Date(2026, 3, 31, 12, 0, 0, 0, time.FixedZone("", -3*3600))

func TestATimeIsReadAsPeopleTypeIt(t *testing.T) {
	for text, want := range map[string]string{
		"90m":                  "2026-03-31T10:30:00-03:00",
		" 7d ":                 "2026-03-24T12:00:00-03:00",
		"2026-01-02":           "2026-01-02T00:00:00-03:00",
		"2026-01-02 14:30":     "2026-01-02T14:30:00-03:00",
		"2026-01-02 14:30:05":  "2026-01-02T14:30:05-03:00",
		"2026-01-02T14:30:05Z": "2026-01-02T14:30:05Z",
	} {
		got, err := parseTime(text, noon, -1)
		require.NoError(t, err, text)
		require.Equal(t, want, got, text)
	}
	for _, ambiguous := range []string{"", "7", "01/02/2026", "-2h", "14:30"} {
		_, err := parseTime(ambiguous, noon, -1)
		require.Error(t, err, ambiguous)
	}
}
