package endpointfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/wire"
)

func FuzzFile(f *testing.F) {
	for _, seed := range []string{
		"tenant: acme\nendpoints:\n- name: crm\n  url: https://a.test/${KEY}\n  headers:\n    X-Key: ${KEY:-none}\n  rate_limit: 1.5\n",
		"x-shared: &shared {method: PUT}\nendpoints: [{<<: *shared, name: a, filter: {id: [1, ~]}, script: '${JS}'}]\n---\n",
		`{"endpoints": [{"name": "a", "url": "https:\/\/a.test", "secret": "${KEY}********"}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		const secret = "5d41402abc4b2a76"
		file, err := Read(text, func(string) string { return secret })
		if err != nil {
			if !bytes.Contains(text, []byte(secret)) {
				require.NotContains(t, err.Error(), secret, "an error quotes no variable's value")
			}
			return
		}
		require.True(t, json.Valid([]byte(asJSON(t, file.Endpoints))))
		for i := range file.Endpoints {
			require.Positive(t, file.Line(fmt.Sprintf("endpoints[%d].url", i)), "the engine's refusal will have a line")
		}
	})
}

func FuzzVariable(f *testing.F) {
	for _, seed := range []string{"007", "true", "a: b # c\n- d", "${KEY}", "$${", `"}]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if value == "" || strings.Contains(value, wire.Masked) {
			return
		}
		file, err := Read([]byte("endpoints:\n- name: crm\n  headers:\n    X-Key: Bearer ${KEY}\n"), func(string) string { return value })
		require.NoError(t, err)
		want := map[string]any{"name": "crm", "headers": map[string]any{"X-Key": "Bearer " + value}}
		require.Equal(t, []any{want}, file.Endpoints, "a variable's value is read neither as YAML nor as another variable")
		require.True(t, file.FromEnvironment("crm", "headers"))
	})
}

func FuzzExport(f *testing.F) {
	for _, seed := range []string{"costs ${price}", "$${", " a\n", "a\r\n\tb", "<<", "1e3", "null", "é\u2028😀"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) { // An export is JSON first.
			return
		}
		endpoints := []wire.Declared{{"name": "crm", "description": text, "script": "// " + text, "filter": map[string]any{text: text}}}
		want := asJSON(t, endpoints)
		var written bytes.Buffer
		require.NoError(t, Write(&written, map[string]any{"endpoints": References(endpoints)}))

		file, err := Read(written.Bytes(), getenv)
		require.NoError(t, err, written.String())
		require.Equal(t, want, asJSON(t, file.Endpoints), written.String())
	})
}
