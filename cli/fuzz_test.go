package cli

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/cli/client"
)

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"7d", "65535d", "106752d", "-1d", "1h30m", "500ms", "0", "7", "1M"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		duration, ok := parseDuration(text)
		if !ok {
			return
		}
		require.GreaterOrEqual(t, duration, time.Duration(0))
		if number, inDays := strings.CutSuffix(strings.TrimSpace(text), "d"); inDays {
			days, err := strconv.ParseFloat(number, 64)
			require.NoError(t, err)
			require.InDelta(t, 24*days, duration.Hours(), 0, "it does not overflow")
		}
		again, _ := parseDuration(duration.String())
		require.Equal(t, duration, again, "what `endpoint show` prints can be typed again")
	})
}

func FuzzTime(f *testing.F) {
	for _, seed := range []string{"7d", "2026-03-31", "2026-03-31 14:30", "2026-03-31T14:30:00.5+0530", "01/02/2026"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sent, err := parseTime(text, noon, -1)
		if err != nil {
			return
		}
		readInAnotherZone, err := parseTime(sent, noon.UTC(), +1)
		require.NoError(t, err)
		require.Equal(t, sent, readInAnotherZone)
	})
}

func FuzzPayloadLines(f *testing.F) {
	for _, seed := range []string{"{\"a\": 1.10}\r\n\n[1,  2]", "1, \"url\": \"https://b.test\"\n2", "\"caf\xe9\"\n{"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		u := upload{common: client.Object{"url": "https://a.test", "idempotency_key": "import"}}
		written, lines := bytes.Split(append(bytes.Clone(file), '\n'), []byte("\n")), make(chan inputLine)
		go readLines(bytes.NewReader(file), lines, t.Context().Done())
		for line := range lines {
			_, item, err := u.parse(line)
			if err != nil {
				continue
			}
			var request map[string]json.RawMessage
			require.NoError(t, json.Unmarshal(item, &request))
			require.Equal(t, map[string]json.RawMessage{
				"url":             json.RawMessage(`"https://a.test"`),
				"idempotency_key": json.RawMessage(`"import:` + strconv.Itoa(line.number) + `"`),
				"payload":         bytes.TrimSpace(written[line.number-1]),
			}, request)
		}
	})
}

func FuzzRequestLine(f *testing.F) {
	for _, tenant := range []string{`"tenant": "acme"`, `"tenant": "bistro"`, `"tenant": null`, `"Tenant": ""`, `"TENANT": "b", "tenant": ""`} {
		f.Add([]byte(`{"type": "a.b", "payload": 1, ` + tenant + `}`))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		u := upload{common: client.Object{"tenant": "acme"}}
		_, item, err := u.parse(inputLine{number: 1, text: line})
		if err != nil {
			return
		}
		var request map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(item, &request))
		require.Contains(t, request, "tenant")
		for name, value := range request {
			if strings.EqualFold(name, "tenant") { // The engine takes a name in any letter case.
				require.Equal(t, `"acme"`, string(value), "no line leaves the tenant of --tenant")
			}
		}
	})
}
