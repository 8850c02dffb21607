package wire

import "github.com/hookqueue/hookqueue/shared/webhook"

// Bulk asks for a change to all the webhooks that pass a filter.
type Bulk struct {
	Filter
	DryRun bool `json:"dry_run,omitempty" doc:"Change nothing, and count what would be changed."`
}

// BulkRetry is Bulk for a retry.
type BulkRetry struct {
	Bulk
	SkipCancelled bool `json:"skip_cancelled,omitempty" doc:"Leave out those that somebody has cancelled."`
}

// Progress is how far a change to many rows has come.
type Progress struct {
	Count      int    `json:"count"`
	NextCursor string `json:"next_cursor,omitempty" doc:"Present if time ran out: ask again with it as cursor."`
}

// Outcome is what a retry or a cancel of many has done, or would do.
type Outcome struct {
	Progress
	ByReason         map[webhook.Reason]int `json:"by_reason,omitempty" doc:"Those of count that had a reason."`
	Held             int                    `json:"held,omitempty" doc:"Those of count that wait for a paused or disabled endpoint."`
	InFlight         int                    `json:"in_flight,omitempty" doc:"Those of count whose request had left, and may arrive."`
	SkippedCancelled int                    `json:"skipped_cancelled,omitempty" doc:"Left out, by skip_cancelled."`
	Unsendable       int                    `json:"unsendable,omitempty" doc:"Left out: their endpoint is deleted, or their URL is invalid."`
	MaxID            int64                  `json:"max_id,omitempty" doc:"After a dry run: give the highest of these as a filter, to leave out newer webhooks."`
}

// Add counts in the next step of a change that takes several requests. The cursor becomes that of the step.
func (o *Outcome) Add(step Outcome) {
	o.Count += step.Count
	o.Held += step.Held
	o.InFlight += step.InFlight
	o.SkippedCancelled += step.SkippedCancelled
	o.Unsendable += step.Unsendable
	o.MaxID = max(o.MaxID, step.MaxID)
	o.NextCursor = step.NextCursor
	if o.ByReason == nil {
		o.ByReason = map[webhook.Reason]int{}
	}
	for reason, count := range step.ByReason {
		o.ByReason[reason] += count
	}
}

// Erasure is the receipt of an erasure, or its preview. Its count is that of the webhooks.
type Erasure struct {
	Progress
	Attempts int `json:"attempts"`
	Events   int `json:"events"`
}
