package webhook

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAMistakeInJSONIsNamedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"é\": [1,\r\n]}":    "3:1 a comma",
		`{"é": NaN}`:              "1:7 JSON has no NaN",
		`{"a": -Infinity}`:        "1:8 JSON has no NaN",
		`{"a": True}`:             "1:7 write true",
		"// note\n{}":             "1:1 JSON has no comments",
		"```json\n{}\n```":        "1:1 this is a Markdown fence",
		`{“a”: 1}`:                "1:2 names and strings need straight",
		"{\"a\":\u00a01}":         "1:6 there is a wrong space",
		"{\"a\": \"b\n}":          "1:9 a string has no closing quote",
		"{\"a\": [1\n\n":          "1:9 it ends too soon",
		"":                        "1:1 it ends too soon",
		"{}x":                     "1:3 there is more text",
		`{"a": 1 "password": 22}`: "1:9 check the quotes",
	} {
		line, column, cause := SyntaxFault([]byte(text))
		require.Regexp(t, "^"+want, fmt.Sprintf("%d:%d %s", line, column, cause), "%q", text)
	}
	_, _, cause := SyntaxFault([]byte(` {"a": "// '"} `))
	require.Empty(t, cause)
}
