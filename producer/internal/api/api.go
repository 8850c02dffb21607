// Package api is the use cases as JSON over HTTP, and the OpenAPI document that describes them.
package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/config"
)

const (
	usualTime = 10 * time.Second
	bulkTime  = 55 * time.Second // just inside the server's own limit
)

type server struct {
	huma    huma.API
	cfg     config.Config
	log     *logrus.Logger
	manager *manage.Manager
	memory  bodyMemory
}

// New serves /v1/ and /openapi.json.
func New(cfg config.Config, log *logrus.Logger, manager *manage.Manager) http.Handler {
	mux := http.NewServeMux()
	s := &server{huma: humago.New(mux, humaConfig()), cfg: cfg, log: log, manager: manager}
	s.publishRoutes()
	s.webhookRoutes()
	s.eventRoutes()
	s.catalogueRoutes()
	s.endpointRoutes()
	s.applyRoutes()
	s.clusterRoutes()
	s.keyRoutes()
	s.tenantRoutes()
	s.linkRoutes()
	s.completeDocument()
	mux.HandleFunc("GET /openapi.json", s.serveDocument)
	mux.HandleFunc("/", noSuchRoute(mux))
	return mux
}

func humaConfig() huma.Config {
	c := huma.DefaultConfig("hookqueue", "1")
	c.OpenAPIPath, c.DocsPath, c.SchemasPath, c.CreateHooks = "", "", "", nil
	c.RejectUnknownQueryParameters = true
	c.Transformers = []huma.Transformer{nameTheField}
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	documentAliases(c.Components.Schemas)
	return c
}
