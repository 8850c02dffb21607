package webhook

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAValueIsFoundWholeAtAnyPathAndItsClueIsInTheText(t *testing.T) {
	for _, c := range []struct {
		value   Value
		payload string
		found   bool
	}{
		{"42", `{"data": {"user_id": 42}}`, true},
		{"42", `[{"items": [1, "42"]}]`, true},
		{"42", `42`, true},
		{"42", `{"id": 421, "note": "order 42", "42": 1, "price": 4.2}`, false},
		{"9007199254740993", `{"id": 9007199254740992}`, false},
		{"19.90", `{"total": 19.9}`, true},
		{"20.00", `{"total": 20}`, true},
		{"19.90", `{"total": "19.9"}`, true},
		{"19.9", `{"total": "19.90"}`, true},
		{"20", `{"total": "20.00"}`, true},
		{"20", `{"total": "200", "tax": "2.0"}`, false},
		{"007", `{"id": 7, "code": "7", "price": "7.0"}`, false},
		{"ANA@Example.com", `{"to": ["ana@example.COM "]}`, true},
		{"ana@example.com", `{"to": "mariana@example.com"}`, false},
		{"ana+shop@example.com", `{"to": "ana\u002Bshop@example.com"}`, true},
		{"JOÃO", `{"name": "Jo\u00e3o"}`, true},
		{"joao", `{"name": "João"}`, false},
		{"a/b_100%", `{"path": "a\/b_100%"}`, true},
		{"🫖", `{"a": {}, "b": "\ud83e\uded6"}`, true},
		{"b", `{"a": {"c": 1}, "b": 2}`, false},
		{"b@x.com", `{"meta": "{\"email\":\"b@x.com\"}"}`, true},
		{"42", `{"note": "[42 of them"}`, false},
		{ParseValue("João\u200b"), `["Joa\u0303o\u200b"]`, true},
		{"true", `{"paid": true}`, true},
		{"42", `{"broken": 1`, false},
	} {
		require.Equal(t, c.found, c.value.In([]byte(c.payload)), "%s in %s", c.value, c.payload)
		if c.found {
			require.Contains(t, strings.ToLower(c.payload), strings.ToLower(c.value.Clue()))
		}
	}
}
