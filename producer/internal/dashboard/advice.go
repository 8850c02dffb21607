package dashboard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// A tenant or a portal visitor cannot change the installation's settings, and is not told of them.

const askTheOperator phrase = "You cannot fix this here. Tell the person who runs this service."

// tenantCures replace the cures that name a setting, a command, or a button that the portal lacks.
var tenantCures = map[webhook.Reason]phrase{
	webhook.ForbiddenAddress: "Use a URL with a public address, then retry. Only the person who runs this service can allow a private one.",
	webhook.InvalidHeaders:   askTheOperator,
	webhook.InvalidStatus:    "Retry to send it.",
	webhook.PayloadTooLarge:  "The payload is over this service’s limit. The sender must publish a smaller one.",
	webhook.TooOld:           "If you still want to send it, retry.",
	webhook.ScriptFailed:     "Once the script is corrected, retry.",
	webhook.UnknownTenant:    "It was published before this tenant was added.",
	webhook.WrongTenant:      askTheOperator,
}

const ownProblem phrase = "The sending service had an internal problem."

const privateAddressOfATenant phrase = "If the address is right, its network must be in `HOOKQUEUE_ALLOW_NETWORKS` on the consumers, " +
	"and the tenant must be allowed to reach those networks. Then retry. If not, correct the URL."

var (
	stoppedForTenant = verdict{
		Tone: "warn", Label: "delivery stopped", Headline: "Delivery is stopped for now",
		Detail: "Webhooks are stored, and will be sent automatically when delivery restarts.",
	}
	unreadableForTenant = verdict{
		Tone: "bad", Headline: "Its secret cannot be read",
		Detail: "Its webhooks wait. Tell the person who runs this service.",
	}
)

// told gives an error's text without the parts that this visitor may not read.
func (v *visit) told(text string) string {
	if v.byOperator() {
		return text
	}
	return v.withoutAdvice(text)
}

var forTheOperator = regexp.MustCompile("HOOKQUEUE_|`hookqueue |allow_networks")

// withoutAdvice drops the cure from "cause; cure" where it names a setting or a command.
func (l *language) withoutAdvice(text string) string {
	clauses := strings.Split(text, "; ")
	first := slices.IndexFunc(clauses, forTheOperator.MatchString)
	switch {
	case first < 0:
		return text
	case first == 0 || strings.Contains(text, "_PROXY"): // The cause names the operator's proxy.
		return l.say(ownProblem)
	default:
		return strings.Join(clauses[:first], "; ")
	}
}
