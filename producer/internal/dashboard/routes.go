package dashboard

import (
	"net/http"

	"github.com/hookqueue/hookqueue/shared/wire"
)

// route is a page or a form. Each is served at the root, under /t/{tenant} and under /portal/{link}.
type route struct {
	pattern string
	needs   right
	handle  func(*visit) error
}

// routes is also read by the walk in test/browser, which tries each one against another tenant's data.
func (d *dashboard) routes() []route {
	return []route{
		{"GET /{$}", toRead, d.overview},
		{"GET /narrow", toBrowse, d.narrow},
		{"GET /destinations", toBrowse, d.destinations},

		{"GET /webhooks", toRead, d.webhooks},
		{"GET /webhooks/csv", toRead, d.csv},
		{"GET /webhooks/{id}", toRead, d.webhook},
		{"GET /webhooks/{id}/payload", toRead, d.webhookPayload},
		{"POST /webhooks/{id}/retry", toRetry, d.retry},
		{"POST /webhooks/{id}/cancel", toCancel, d.cancel},
		{"GET /webhooks/retry", toRetry, d.retryAll().count},
		{"POST /webhooks/retry", toRetry, d.retryAll().apply},
		{"GET /webhooks/cancel", toCancel, d.cancelAll().count},
		{"POST /webhooks/cancel", toCancel, d.cancelAll().apply},
		{"GET /webhooks/erase", toAdminister, d.eraseAll().count},
		{"POST /webhooks/erase", toAdminister, d.eraseAll().apply},

		{"GET /events", toBrowse, d.events},
		{"GET /events/{id}", toBrowse, d.event},
		{"GET /events/{id}/payload", toBrowse, d.eventPayload},
		{"GET /event-types", toRead, d.catalogue},
		{"GET /event-types/edit", toAdminister, d.editType},
		{"POST /event-types/edit", toAdminister, d.saveType},

		{"GET /endpoints", toRead, d.endpoints},
		{"GET /endpoints/new", toManageAll, d.newEndpoint},
		{"POST /endpoints/new", toManageAll, d.submitForm},
		{"GET /endpoints/{id}", toRead, d.endpoint},
		{"GET /endpoints/{id}/edit", toManage, d.editEndpoint},
		{"POST /endpoints/{id}/edit", toManage, d.submitForm},
		{"GET /endpoints/{id}/secret", toManage, d.endpointSecret},
		{"POST /endpoints/{id}/rotate", toManage, d.rotateEndpointSecret},
		{"POST /endpoints/{id}/pause", toManage, d.pause},
		{"POST /endpoints/{id}/resume", toManage, d.resume},
		{"POST /endpoints/{id}/test", toManage, d.test},
		{"GET /endpoints/{id}/example", toManage, d.examples},
		{"POST /endpoints/{id}/example", toManage, d.sendExample},
		{"GET /endpoints/{id}/backfill", toManageAll, d.backfillForm},
		{"POST /endpoints/{id}/backfill", toManageAll, d.backfill},
		{"POST /endpoints/{id}/delete", toManageAll, d.deleteEndpoint},

		{"GET /tenants", toBrowse, d.tenants},
		{"GET /tenants/_new", toOperate, d.newTenant}, // "new" could be a tenant's id.
		{"POST /tenants/_new", toOperate, d.addTenant},
		{"GET /tenants/{tenant}", toBrowse, d.tenant},
		{"GET /tenants/{tenant}/edit", toOperate, d.editTenant},
		{"POST /tenants/{tenant}/edit", toOperate, d.saveTenant},
		{"GET /tenants/{tenant}/secret", toAdminister, d.tenantSecret},
		{"POST /tenants/{tenant}/rotate", toAdminister, d.rotateTenantSecret},
		{"POST /tenants/{tenant}/links", toAdminister, d.addLink},
		{"POST /tenants/{tenant}/links/{id}/revoke", toAdminister, d.revokeLink},
		{"GET /tenants/{tenant}/delete", toOperate, d.confirmDeletion},
		{"POST /tenants/{tenant}/delete", toOperate, d.deleteTenant},
	}
}

// behind serves a route only to the visitors that enter lets in.
// It reads the form last, so that a stranger cannot make the producer hold a long one.
func (d *dashboard) behind(enter func(*visit) error, r route) http.Handler {
	return d.serve(func(v *visit) error {
		if err := enter(v); err != nil {
			return err
		}
		if err := r.needs.check(v.caller); err != nil {
			return err
		}
		return afterForm(r.longestForm(), r.handle)(v)
	})
}

func (r route) longestForm() int64 {
	switch r.pattern {
	case "POST /endpoints/new", "POST /endpoints/{id}/edit", "POST /event-types/edit":
		return wire.LargestSettings
	default:
		return longestForm
	}
}
