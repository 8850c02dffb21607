package webhook

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzFilter(f *testing.F) {
	for _, filter := range []string{
		`{"data": {"tags": ["a"], "id": 9007199254740993}}`, `{"total": {"$gte": 19.9, "$lt": "100"}}`, `{"a.b": 1}`,
		`{"$or": [{"a": {"$in": [1, "x"]}}, {"b": {"$exists": false}}]}`, `{"a": {"$not": {"$startsWith": "x"}}}`, `{"$and": 1}`,
	} {
		f.Add(filter, `{"a": "xy", "total": "19.90", "data": {"tags": ["b", "a"], "id": 9007199254740993}}`)
	}
	f.Fuzz(func(t *testing.T, text, payloadText string) {
		filter, err := ParseFilter([]byte(text))
		if err != nil || len(filter) == 0 {
			return
		}
		payload, plain := Decode([]byte(payloadText)), map[string]any(filter)
		passes := filter.Matches(payload)

		stored, err := json.Marshal(filter)
		require.NoError(t, err)
		var read Filter
		require.NoError(t, json.Unmarshal(stored, &read))
		require.Equal(t, filter, read, "storing a filter changes nothing")

		opposite := map[string]any{"$not": plain}
		require.Equal(t, !passes, Filter(opposite).Matches(payload))
		require.True(t, Filter{"$or": []any{plain, opposite}}.Matches(payload))
		require.False(t, Filter{"$and": []any{plain, opposite}}.Matches(payload))
		if !strings.Contains(string(stored), "$") {
			require.True(t, filter.Matches(plain), "a filter without operators passes itself")
		}
	})
}

// The database reads only the payloads that hold the clue, so a wrong clue would hide a row from a search or an erasure.
func FuzzValue(f *testing.F) {
	for _, text := range []string{"42", "19.90", "-0.0", " Ana+Shop@example.com\u200b", "Joa\u0303o", `a/b_100%"`, "🫖"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := ParseValue(text)
		if value == "" || !utf8.ValidString(text) {
			return
		}
		quoted, err := json.Marshal(string(value))
		require.NoError(t, err)
		payload := `{"data": [{"field": ` + string(quoted) + `}]}`

		require.True(t, value.In([]byte(payload)))
		require.Contains(t, payload, value.Clue())
		require.NotRegexp(t, `[%_\\]|[^ -~]`, value.Clue(), "it goes into a LIKE as it is")
		require.False(t, value.In([]byte(`{`+string(quoted)+`: null}`)), "a field's name is no value")
	})
}

func FuzzSyntaxFault(f *testing.F) {
	for _, text := range []string{"", `{"a": 1}`, "{\n'a': 1}", `[1,]`, `{"é": "a`, "// x", `{} {}`, "\"\xff\x00"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		line, column, cause := SyntaxFault(text)
		require.Equal(t, json.Valid(text), cause == "")
		if cause == "" {
			return
		}
		lines := strings.Split(string(text), "\n")
		require.LessOrEqual(t, line, len(lines))
		require.Positive(t, column)
		require.LessOrEqual(t, column, 1+utf8.RuneCountInString(lines[line-1]))
	})
}
