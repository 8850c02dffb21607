package dashboard

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// readTime is how long a page waits for a database that has gone silent.
	readTime = 8 * time.Second
	// mostFields is far above the 35 of the longest form, which leaves room for what a link or a proxy adds.
	mostFields = 100
)

// readsMany are the routes that go through all the webhooks of a search, which may take longer than readTime.
var readsMany = regexp.MustCompile(`/webhooks/(retry|cancel|erase|csv)$`)

// visit is one request and its answer.
type visit struct {
	locale
	w       http.ResponseWriter
	r       *http.Request
	cookies jar
	caller  manage.Caller // zero before the login
	status  int

	inPortal bool
	base     string           // what each path starts with: nothing, /t/{tenant} or /portal/{link}
	tenant   webhook.Tenant   // the only one that the caller sees; zero for all
	tenants  []webhook.Tenant // those that the operator can narrow to
	subject  string           // what was changed, for the log, if the path does not name it
}

func (d *dashboard) anyone(handle func(*visit) error) http.Handler {
	return d.serve(afterForm(longestForm, handle))
}

func (d *dashboard) serve(handle func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && !readsMany.MatchString(r.Pattern) {
			ctx, cancel := context.WithTimeout(r.Context(), readTime)
			defer cancel()
			r = r.WithContext(ctx)
		}
		v := &visit{locale: localeOf(r), w: w, r: r, cookies: d.cookies, status: http.StatusOK, inPortal: isPortal(r)}
		if err := handle(v); err != nil {
			d.showError(v, err)
		}
	})
}

// afterForm refuses a form that cannot be read: a filter that is dropped unread would widen a bulk retry.
func afterForm(limit int64, handle func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
		if err := parseForm(v.r); err != nil {
			return err
		}
		return handle(v)
	}
}

// parseForm counts the fields first, since net/http would decode thousands of them for anybody.
func parseForm(r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil || bytes.Count(body, []byte("&"))+strings.Count(r.URL.RawQuery, "&") >= mostFields {
		return errBadForm
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if r.ParseForm() != nil {
		return errBadForm
	}
	return nil
}

func (v *visit) ctx() context.Context { return v.r.Context() }

func (v *visit) field(name string) string {
	return strings.TrimSpace(strings.ToValidUTF8(v.r.Form.Get(name), "\uFFFD"))
}

// decimal is a field whose number may have the visitor's own decimal mark, which is the only one on a phone's keypad.
func (v *visit) decimal(name string) string {
	return strings.Replace(v.field(name), v.decimalMark(), ".", 1)
}

// id is the number in the path. Anything else is zero, which nothing has.
func (v *visit) id() int64 {
	id, _ := strconv.ParseInt(v.r.PathValue("id"), 10, 64)
	return id
}

// redirect leads to a page under the same base.
func (v *visit) redirect(to string) error { return v.redirectOutside(v.base + to) }

func (v *visit) redirectOutside(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}
