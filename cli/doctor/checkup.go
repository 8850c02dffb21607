package doctor

import (
	"fmt"
	"strings"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
)

// checkup gathers what the checks find.
type checkup struct {
	cfg      config.Config
	findings Report

	// What earlier checks have learnt for later ones.
	hasTables  bool
	consumers  []store.Consumer
	subscribed int // to the delivery queue
}

func (c *checkup) ok(check, detail string) {
	c.findings = append(c.findings, Finding{check, levelOK, detail, ""})
}

func (c *checkup) warn(check, detail, cure string) {
	c.findings = append(c.findings, Finding{check, levelWarning, detail, cure})
}

func (c *checkup) problem(check, detail, cure string) {
	c.findings = append(c.findings, Finding{check, levelProblem, detail, cure})
}

// failed records an error as a problem. Our own errors read "cause; cure". Any other error gets the given cure.
func (c *checkup) failed(check string, err error, cure string) {
	detail := err.Error()
	if cause, own, ok := strings.Cut(detail, "; "); ok {
		detail, cure = cause, own
	}
	c.problem(check, detail, cure)
}

func someRows(ids []int64) string {
	return fmt.Sprintf("%s, such as id %d", terminal.Counted(len(ids), "row"), ids[0])
}
