package manage

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/wire"
)

// backfillTime bounds one request, and so is how often a long backfill shows progress.
const backfillTime = 10 * time.Second

// Backfill sends an endpoint the events of a period that it asks for and has no webhook of, oldest first.
func (m *Manager) Backfill(ctx context.Context, caller Caller, id int64, period wire.Backfill) (progress wire.Progress, err error) {
	if err := caller.RequireWholeTenant(ScopeManage); err != nil {
		return progress, err
	}
	e, err := m.findEndpoint(ctx, caller, id)
	if err != nil {
		return progress, err
	}
	if e.Rules.DirectOnly {
		return progress, refuse(Conflict, "direct_only", "is on, so this endpoint gets no events; turn it off first")
	}
	since, until, periodErr := m.parsePeriod(period)
	after, cursorErr := parseIDCursor(period.Cursor)
	if err := cmp.Or(periodErr, cursorErr); err != nil {
		return progress, err
	}
	deadline := time.Now().Add(backfillTime)
	for ids, err := range m.store.EventsOfPeriod(ctx, e.Tenant, since, until, after) {
		if err != nil {
			return progress, err
		}
		added, err := m.store.Backfill(ctx, e, ids)
		if progress.Count += added; err != nil {
			return progress, err
		}
		if time.Now().After(deadline) {
			progress.NextCursor = strconv.FormatInt(ids[len(ids)-1], 10)
			break
		}
	}
	return progress, nil
}

func (m *Manager) parsePeriod(period wire.Backfill) (since, until time.Time, err error) {
	since, sinceErr := parseBound("since", period.Since)
	until, untilErr := parseBound("until", period.Until)
	switch err := cmp.Or(sinceErr, untilErr); {
	case err != nil:
		return since, until, err
	case strings.TrimSpace(period.Since) == "":
		return since, until, refuse(Invalid, "since", "is required; give a time such as 2030-01-31T09:00:00Z, or a date")
	case until.IsZero():
		until = time.Now().AddDate(100, 0, 0)
	case !until.After(since):
		return since, until, refuse(Invalid, "until", "must be later than since")
	}
	// An older event may outlive the webhook that this endpoint had of it, and would be sent twice.
	if kept := time.Now().Add(-m.cfg.Retention); m.cfg.Retention > 0 && since.Before(kept) {
		since = kept
	}
	return since, until, nil
}
