package wire

import (
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// The most that a list in a request may hold. Each number is a promise of the API, stated in docs/api.md.
const (
	MaxBatch      = 1000 // items; the maxItems tags of the batches repeat it
	MaxHeaders    = webhook.MaxHeaders
	MaxEventTypes = 100 // of an endpoint
	MaxSearches   = 10  // in the payload, in one filter

	MaxSuccessStatuses = 200 // every status from 300 to 499
	MaxFinalStatuses   = 300 // every status from 300 to 599
	MaxRetryDelays     = 100 // of an endpoint
	MaxScopes          = 100 // of a token request
	MaxParams          = 32  // of a token request
)

// LargestSettings is the most bytes of a body or a form that holds an endpoint's settings.
// Escaping can make a script of 64 KiB six times as long, which leaves 128 KiB for the rest.
const LargestSettings = 512 << 10
