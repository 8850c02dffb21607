package upkeep

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// pathSample is how many of a host's due rows one visit reads: about a fifth of a second's work, if they must be moved.
const pathSample = 4 * store.Batch

// bringOtherPathsForward returns the due rows of a host whose paths are unlike those that have failed. It moves the
// rest to the back, so that if a probe to another path closes the breaker, those paths go before it opens again.
// A full sample without another path is moved back too, so that the next visit sees the rows behind it.
func (o Outages) bringOtherPathsForward(ctx context.Context, d webhook.Destination) ([]store.Candidate, error) {
	failed, err := o.Store.URLs(ctx, append([]int64{d.ProbeID}, d.Strikes...))
	if err != nil {
		return nil, err
	}
	sample, err := o.Store.Due(ctx, store.Counts{d.ID: pathSample}, o.Publisher.ClaimTimeout())
	if err != nil {
		return nil, err
	}
	others, alike := splitByLikeness(sample, failed)
	if len(others) == 0 && len(sample) < pathSample {
		return nil, nil
	}
	return others, o.Store.MoveToBack(ctx, store.CandidateIDs(alike))
}

// splitByLikeness sets apart the rows whose path has least in common with the URLs that failed. If all have as much, they are all alike.
func splitByLikeness(rows []store.Candidate, failedURLs []string) (others, alike []store.Candidate) {
	failed := batch.Map(batch.Distinct(failedURLs), pathSegments)
	byLikeness := batch.Group(rows, func(c store.Candidate) (most int) {
		segments := pathSegments(c.URL)
		for _, other := range failed {
			most = max(most, commonStart(segments, other))
		}
		return most
	})
	if len(byLikeness) < 2 {
		return nil, rows
	}
	for _, likeness := range slices.Sorted(maps.Keys(byLikeness)) {
		if others == nil {
			others = byLikeness[likeness]
		} else {
			alike = append(alike, byLikeness[likeness]...)
		}
	}
	return others, alike
}

// pathSegments include the query's fields, since WordPress and others route by them.
func pathSegments(url string) []string {
	target, err := webhook.ParseTarget(url)
	if err != nil {
		return nil
	}
	return strings.Split(target.Path+"/"+strings.ReplaceAll(target.RawQuery, "&", "/"), "/")
}

func commonStart(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
