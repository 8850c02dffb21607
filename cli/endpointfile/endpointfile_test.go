package endpointfile

import (
	"bytes"
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookqueue/hookqueue/shared/wire"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line still wins.
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func getenv(name string) string {
	return map[string]string{"KEY": "0042", "RATE": "2.5", "ODD": "a: b # ${KEY}\n", "EMPTY": ""}[name]
}

func asJSON(t require.TestingT, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func TestAValueHasTheTypeOfItsField(t *testing.T) {
	for fields, want := range map[string]string{
		`name: 2024, headers: {X-On: true}`:                       `{"headers":{"X-On":"true"},"name":"2024"}`,
		`oauth2: {client_id: 007, client_secret: "${KEY}"}`:       `{"oauth2":{"client_id":"007","client_secret":"0042"}}`,
		`rate_limit: "${RATE}", tls: {legacy: True}`:              `{"rate_limit":2.5,"tls":{"legacy":true}}`,
		`final_statuses: [400, "422"], oauth2: ~`:                 `{"final_statuses":[400,422],"oauth2":null}`,
		`filter: {id: 9007199254740993, n: "4", day: 2026-01-02}`: `{"filter":{"day":"2026-01-02","id":9007199254740993,"n":"4"}}`,
		`description: "${ODD}"`:                                   `{"description":"a: b # ${KEY}\n"}`,
		`description: "${EMPTY:-none} $${KEY} $5 ${NO:-}"`:        `{"description":"none ${KEY} $5 "}`,
		`script: "return ${KEY} + $${id}"`:                        `{"script":"return ${KEY} + $${id}"}`,
		`Filter: {ID: 5}, description: `:                          `{"Filter":{"ID":5},"description":null}`,
		`script: "${KEY}"`:                                        `{"script":"0042"}`,
		`<<: *shared, method: GET`:                                `{"format":"form","method":"GET"}`,
	} {
		file, err := Read([]byte("x-shared: &shared {method: PUT, format: form}\nendpoints: [{"+fields+"}]"), getenv)
		require.NoError(t, err, fields)
		require.Equal(t, "["+want+"]", asJSON(t, file.Endpoints)) // JSONEq would round the large id.
	}
}

func TestJSONIsReadAsPHPWritesIt(t *testing.T) {
	file, err := Read([]byte("{\n\t\"endpoints\": [\n\t\t"+`{"url": "https:\/\/a.test", "description": "\ud83d\ude00 \\ud83d\\ude00"}]}`), getenv)
	require.NoError(t, err)
	require.JSONEq(t, `[{"url": "https://a.test", "description": "😀 \\ud83d\\ude00"}]`, asJSON(t, file.Endpoints))
	require.Equal(t, 3, file.Line("endpoints[0].url"))
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	const start = "endpoints:\n  - name: crm\n"
	for text, want := range map[string]string{
		"# nothing\n":                                             "it is empty",
		"endpoints:\n":                                            "line 1: endpoints must be a list",
		"\n- name: crm\n":                                         "line 2: the file must start with endpoints:",
		"endpoints: []\nendpoint: []\n":                           `line 2: "endpoint" is not known`,
		"endpoints:\n  - https://a.test\n":                        "line 2: an endpoint must have fields",
		start + "    name: erp\n":                                 `line 3: mapping key "name" already defined`,
		start + "    url: a: b\n":                                 "line 3: mapping values are not allowed",
		start + "    url: ${NO}\n":                                "line 3: url needs the environment variable NO",
		start + "    secret: ${EMPTY}\n":                          "line 3: secret needs the environment variable EMPTY",
		start + "    url: ${ KEY }\n":                             "line 3: url has a ${ that is not",
		start + "    secret: !hush\n":                             "line 3: secret starts with !",
		start + "    description: caf\xe9\n":                      "line 3: it is not UTF-8",
		start + "\turl: a\n":                                      "at line 3, indent YAML with spaces",
		start + "    url:\u00a0a\n    b: c\n":                     "at line 3, replace the no-break space",
		"```yaml\n" + start:                                       "at line 1, remove the lines of ```",
		start + "    filter: {data: {type:post}}\n":               "line 3: a field has no value",
		start + "    event_types:\n    # - a\n    url: a\n":       "line 3: a field has no value",
		start + "    secret: #hush\n":                             "line 3: a field has no value",
		start + "    secret: *hush\n":                             "line 3: a value starts with *, but no anchor has that name; put",
		start + "    event_types: [*]\n":                          "at line 3, put a value that starts with * in quotes",
		start + "    headers: {X-Key: ${KEY}}\n":                  "at line 3, put a ${NAME} that is inside",
		start + "    headers:\n      A: Bearer $KEY\n":            "line 4: headers.a has a $NAME",
		start + "    headers:\n      A: Bearer ${NO:-********}\n": "line 4: headers.a is masked only in part",
		start + "---\nendpoints: []\n":                            "it has more than one YAML document",
		"x-a: &a [*a]\nendpoints: [{filter: *a}]":                 "contains itself",
	} {
		_, err := Read([]byte(text), getenv)
		require.ErrorContains(t, err, want, text)
	}
}

func TestARefusalFindsTheLineOfItsFieldOrElseOfItsEndpoint(t *testing.T) {
	file, err := Read([]byte("endpoints:\n- name: a\n- name: b\n  oauth2:\n    scopes:\n    - x\n"), getenv)
	require.NoError(t, err)
	for path, want := range map[string]int{
		"endpoints[1].oauth2.scopes": 5, "endpoints[1].oauth2.client_id": 4, "endpoints[1].url": 3, "endpoints": 0,
	} {
		require.Equal(t, want, file.Line(path), path)
	}
}

func TestEachSecretGetsAVariableOfItsOwn(t *testing.T) {
	masked := func(name string) wire.Declared {
		return wire.Declared{"name": name, "url": "https://a.test?k=" + wire.Masked, "headers": map[string]any{"X-Key": wire.Masked}}
	}
	require.JSONEq(t, `[
		{"name": "a-b", "url": "${ENDPOINT_A_B_URL:-https://a.test?k=********}", "headers": {"X-Key": "${ENDPOINT_A_B_HEADERS_X_KEY:-********}"}},
		{"name": "a.b", "url": "${ENDPOINT_A_B_URL__2:-https://a.test?k=********}", "headers": {"X-Key": "${ENDPOINT_A_B_HEADERS_X_KEY__2:-********}"}}
	]`, asJSON(t, References([]wire.Declared{masked("a-b"), masked("a.b")})))
}

func TestWhatIsWrittenIsReadBackTheSame(t *testing.T) {
	pieces := []string{"a", "é", "😀", " ", "\t", "\n", "\r", "\x7f", "\u0085", "\u2028", "$", "${", "${KEY}", "}", ": ", "#", "-", "<<", "*",
		"!", "~", "null", "tRue", "1e999", "007", `"`, "'", `\`, wire.Masked}
	texts := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		endpoints := []wire.Declared{{
			"name": text, "script": "// " + text, "rate_limit": json.Number("0.001"),
			"filter": map[string]any{text: []any{text, json.Number("9007199254740993"), nil, true}},
		}}
		want := asJSON(t, endpoints)
		var written bytes.Buffer
		require.NoError(t, Write(&written, map[string]any{"endpoints": References(endpoints)}))

		file, err := Read(written.Bytes(), getenv)
		require.NoError(t, err, written.String())
		require.Equal(t, want, asJSON(t, file.Endpoints), written.String())
	})
}
