package dashboard

import "github.com/hookqueue/hookqueue/shared/webhook"

// mostFailures is how many failed webhooks are read for the counts.
const mostFailures = 200

// failures counts a search's failed webhooks, by their reason and by their last response.
type failures struct {
	Counted  int
	Partial  bool // there are older ones
	ByReason map[webhook.Reason]int
	ByStatus map[int]int // of the last answer
}

func (d *dashboard) countFailures(v *visit, found results[webhook.Webhook]) (f failures, err error) {
	page := found.Page
	if page.NextCursor != "" && !page.StoppedEarly {
		page, err = d.listWebhooks(v, found.Search, "", mostFailures)
	}
	f = failures{len(page.Items), page.NextCursor != "", map[webhook.Reason]int{}, map[int]int{}}
	for _, hook := range page.Items {
		if hook.Reason != "" {
			f.ByReason[hook.Reason]++
		}
		if status := hook.LastAttempt().StatusCode; status != 0 {
			f.ByStatus[status]++
		}
	}
	return f, err
}
