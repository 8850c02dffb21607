package cli_test

import (
	"bytes"
	"flag"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

const documentFile = "../../docs/openapi.json"

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

func TestTheOpenAPIFileIsWhatTheEngineServes(t *testing.T) {
	served := serving(t).api.Call(t, http.StatusOK, "GET /openapi.json", nil).Body
	if *update {
		require.NoError(t, os.WriteFile(documentFile, served, 0o644))
	}
	saved, err := os.ReadFile(documentFile)
	require.NoError(t, err)
	require.Equal(t, string(saved), string(served), "regenerate it: go test ./test/cli -run OpenAPIFile -update")
	require.NotContains(t, string(served), "schemas/Optional", "a wire.Optional needs its line in api/document.go")
}

// An example is a call of the manual's shell function, and then its status and answer as a comment.
var example = regexp.MustCompile(`(?m)^api (\w+) '?([^\s']+)'?(?: '([^']+)')?\n# (\d+)(.*(?:\n#  .*)*)`)

func TestTheManualsExamplesRunAndFitTheOpenAPIDocument(t *testing.T) {
	sh, receiver := serving(t), rig.NewReceiver(t)
	manual, err := os.ReadFile("../../docs/api.md")
	require.NoError(t, err)
	document := readDocument(t, sh.api.Call(t, http.StatusOK, "GET /openapi.json", nil))
	unshown := maps.Clone(document.operations)
	sh.awaitConsumer()

	for _, e := range example.FindAllStringSubmatch(strings.ReplaceAll(string(manual), "http://127.0.0.1:9000", receiver.URL), -1) {
		method, path, body, shown := e[1], e[2], e[3], strings.ReplaceAll(e[5], "\n#", "")
		status, _ := strconv.Atoi(e[4])
		rig.Eventually(t, "what is due has been sent", func() bool {
			return sh.Int(t, "SELECT COUNT(*) FROM wp_webhook_events WHERE status = 'pending'") == 0 &&
				sh.Count(t, "status IN ('pending', 'processing') AND url NOT LIKE '%/later'") == 0
		})

		got := sh.api.Call(t, status, method+" "+path, body)

		_, pattern := document.routes.Handler(httptest.NewRequest(method, path, nil))
		delete(unshown, pattern)
		answerAt := "/responses/" + e[4]
		if status >= http.StatusBadRequest {
			answerAt = "/responses/default"
		} else if body != "" {
			document.check(t, pattern, "/requestBody", "application/json", body)
		}
		if status != http.StatusNoContent {
			document.check(t, pattern, answerAt, got.Header.Get("Content-Type"), string(got.Body))
		}
		if strings.HasPrefix(shown, " {") {
			document.check(t, pattern, answerAt, got.Header.Get("Content-Type"), shown)
		}
	}
	require.Empty(t, slices.Collect(maps.Keys(unshown)), "routes with no example")
}

type apiDocument struct {
	schemas    *jsonschema.Compiler
	routes     *http.ServeMux
	operations map[string]string // from a route's pattern to its place in the document
}

func readDocument(t *testing.T, served rig.Answer) apiDocument {
	d := apiDocument{jsonschema.NewCompiler(), http.NewServeMux(), map[string]string{}}
	whole, err := jsonschema.UnmarshalJSON(bytes.NewReader(served.Body))
	require.NoError(t, err)
	d.schemas.AssertFormat()
	require.NoError(t, d.schemas.AddResource("openapi.json", whole))
	for path, methods := range rig.Decode[struct{ Paths map[string]rig.JSON }](t, served).Paths {
		for method := range methods {
			pattern := strings.ToUpper(method) + " " + path
			d.routes.Handle(pattern, http.NotFoundHandler())
			d.operations[pattern] = "openapi.json#/paths/" + pointer(path) + "/" + method
		}
	}
	return d
}

func (d apiDocument) check(t *testing.T, pattern, part, mediaType, text string) {
	t.Helper()
	schema, err := d.schemas.Compile(d.operations[pattern] + part + "/content/" + pointer(mediaType) + "/schema")
	require.NoError(t, err, pattern)
	require.NoError(t, schema.Validate(decode[any](t, text)), "%s: %s", pattern, text)
}

func pointer(name string) string { return url.PathEscape(strings.ReplaceAll(name, "/", "~1")) }
