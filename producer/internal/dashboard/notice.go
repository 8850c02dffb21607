package dashboard

import (
	"encoding/json"
	"time"
)

// notice tells the next page what a change did. It may offer a link to what should be done next.
type notice struct{ Tone, Text, Offer, Link string }

// done ends a change that did all that was asked.
func (d *dashboard) done(v *visit, path string, text phrase) error {
	return d.doneWith(v, path, notice{Tone: "good", Text: v.say(text)})
}

// doneWith ends a change: it logs who made it, and says so on the next page.
func (d *dashboard) doneWith(v *visit, path string, n notice) error {
	d.logChange(v)
	return v.notify(path, n)
}

func (v *visit) notify(path string, n notice) error {
	v.keep(v.noticeCookie(), string(must(json.Marshal(n))), time.Minute)
	return v.redirect(path)
}

// warn adds what a person would not expect of the change.
func (n *notice) warn(sentence string) { n.Tone, n.Text = "warn", n.Text+" "+sentence }

// takeNotice ignores a background refresh, which may come from another tab and would never show the notice.
func (v *visit) takeNotice() (n notice) {
	if v.r.Header.Get("Hookqueue-Live") == "" {
		_ = json.Unmarshal([]byte(v.take(v.noticeCookie())), &n)
	}
	return n
}

func (d *dashboard) logChange(v *visit) {
	line := d.log.WithFields(v.caller.LogFields()).WithField("action", v.r.URL.Path)
	if v.subject != "" {
		line = line.WithField("subject", v.subject)
	}
	line.Info("changed in the dashboard")
}
