package api

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (s *server) serveDocument(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(s.huma.OpenAPI())
}

// documentAliases names the types that have another's schema. They cannot say so themselves, since wire does not import huma.
func documentAliases(schemas huma.Registry) {
	schemas.RegisterTypeAlias(reflect.TypeFor[wire.Problem](), reflect.TypeFor[huma.ErrorModel]())
	schemas.RegisterTypeAlias(reflect.TypeFor[wire.Item[wire.NewWebhook]](), reflect.TypeFor[wire.NewWebhook]())
	schemas.RegisterTypeAlias(reflect.TypeFor[wire.Item[wire.NewEvent]](), reflect.TypeFor[wire.NewEvent]())
	schemas.RegisterTypeAlias(reflect.TypeFor[wire.Item[wire.NewEndpoint]](), reflect.TypeFor[wire.NewEndpoint]())
	documentOptional[string](schemas)
	documentOptional[bool](schemas)
	documentOptional[int](schemas)
	documentOptional[float64](schemas)
	documentOptional[[]int](schemas)
	documentOptional[wire.SuccessStatuses](schemas)
	documentOptional[webhook.Seconds](schemas)
	documentOptional[[]webhook.Seconds](schemas)
	documentOptional[webhook.OAuth2](schemas)
	documentOptional[webhook.TLS](schemas)
	documentOptional[webhook.Signature](schemas)
}

func documentOptional[T any](schemas huma.Registry) {
	schemas.RegisterTypeAlias(reflect.TypeFor[wire.Optional[T]](), reflect.TypeFor[*T]())
}

// allowNull says that a field may be null in place of another schema's object, for which huma has no tag.
func allowNull(object *huma.Schema, fields ...string) {
	for _, name := range fields {
		field := object.Properties[name]
		object.Properties[name] = &huma.Schema{Description: field.Description, AnyOf: []*huma.Schema{{Ref: field.Ref}, {Type: "null"}}}
	}
}

// documentBody comes after huma.Register, which would read a body that it knew of.
func (s *server) documentBody(method, path string, body reflect.Type) {
	document := s.huma.OpenAPI()
	op := document.Paths[path].Post
	switch method {
	case http.MethodPut:
		op = document.Paths[path].Put
	case http.MethodPatch:
		op = document.Paths[path].Patch
	}
	schema := document.Components.Schemas.Schema(body, true, "")
	fields := document.Components.Schemas.SchemaFromRef(schema.Ref)
	if body == reflect.TypeFor[wire.NewEndpoint]() {
		fields.Required = []string{"url"} // It shares its fields with a change, where all are optional.
	}
	op.RequestBody = &huma.RequestBody{
		Required: len(fields.Required) > 0,
		Content:  map[string]*huma.MediaType{"application/json": {Schema: schema}},
	}
}

func documentedScopes(scope string) []string {
	if scope == anyScope {
		return []string{}
	}
	return []string{scope}
}

// completeDocument narrows huma's general description of a problem to those that we send.
func (s *server) completeDocument() {
	document := s.huma.OpenAPI()
	document.Info.Description = "Publish webhooks and events, search and replay them, and manage endpoints, keys and tenants. " +
		"Each operation names the scope that a key needs; admin may do everything."
	put := document.Paths["/v1/tenants/{id}"].Put.Responses
	put["201"] = &huma.Response{Description: http.StatusText(http.StatusCreated), Content: put["200"].Content}
	schemas := document.Components.Schemas.Map()
	for _, name := range []string{"Endpoint", "NewEndpoint", "EndpointSettings", "Trial"} {
		allowNull(schemas[name], "oauth2", "tls", "signature")
	}
	allowNull(schemas["Preview"], "request", "error")
	problem, cause := schemas["ErrorModel"], schemas["ErrorDetail"]
	problem.Required, cause.Required = []string{"title", "status", "detail"}, []string{"location", "message"}
	problem.Properties = map[string]*huma.Schema{
		"title":  {Type: huma.TypeString, Description: "The name of the HTTP status."},
		"status": {Type: huma.TypeInteger},
		"detail": {Type: huma.TypeString, Description: "The cause and the cure, for people."},
		"errors": {Type: huma.TypeArray, Items: problem.Properties["errors"].Items, Description: "Present when one field is wrong."},
	}
	cause.Properties = map[string]*huma.Schema{
		"location": {Type: huma.TypeString, Description: "The field's name, or body."},
		"message":  {Type: huma.TypeString, Description: "The rest of a sentence that starts with that name."},
	}
}
