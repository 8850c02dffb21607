package dashboard

import (
	"bytes"
	"html/template"
	"io/fs"
	"maps"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// frame is what the layout needs, around a page's own data.
type frame struct {
	Title, Section, Version string
	Notice                  notice
	Caller                  manage.Caller
	InPortal                bool
	Tenant                  webhook.Tenant   // the only one shown; zero for all
	Tenants                 []webhook.Tenant // to narrow to
	Here                    string           // where narrowing leads from this page
	Page                    any
}

var pages = map[*language]func() map[string]*sync.Pool{
	english:    sync.OnceValue(english.parsePages),
	portuguese: sync.OnceValue(portuguese.parsePages),
}

// parsePages gives a pool for each, since a visit binds its own functions to the template that it uses.
func (l *language) parsePages() map[string]*sync.Pool {
	source := func(file string) string { return l.translateTemplate(string(must(files.ReadFile(file)))) }
	anyVisit := &visit{locale: locale{l, time.UTC}}
	layout := template.New("layout").Funcs(functions).Funcs(anyVisit.functions())
	for _, file := range must(fs.Glob(files, "parts/*.html")) {
		must(layout.Parse(source(file)))
	}
	all := map[string]*sync.Pool{}
	for _, file := range must(fs.Glob(files, "pages/*.html")) {
		page := must(must(layout.Clone()).Parse(source(file)))
		all[strings.TrimSuffix(path.Base(file), ".html")] = &sync.Pool{New: func() any { return must(page.Clone()) }}
	}
	return all
}

// functions are those whose answer depends on the visitor.
func (v *visit) functions() template.FuncMap {
	all := template.FuncMap{
		"base":       func() string { return v.base },
		"may":        v.may,
		"operator":   v.byOperator,
		"allTenants": func() bool { return v.caller.Tenant == "" },
		"told":       v.told,
		"verdict":    v.webhookVerdict,
	}
	maps.Copy(all, v.wording())
	return all
}

func (l locale) wording() template.FuncMap {
	return template.FuncMap{
		"language": l.tag.String, "say": l.say, "plural": l.plural, "sentence": l.sentence, "state": l.state, "reason": l.reason,
		"number": l.number, "count": l.count, "size": l.size,
		"zone": l.zone.String, "clock": l.clock, "span": l.span, "relative": l.relative, "took": l.took,
	}
}

func (v *visit) show(page string, title phrase, data any) error {
	return v.showNamed(page, v.say(title), data)
}

// showNamed is for a title that is somebody's text, or is already translated.
func (v *visit) showNamed(page, title string, data any) error {
	f := frame{
		Title: title, Section: v.section(), Notice: v.takeNotice(), Version: config.Version(),
		Caller: v.caller, InPortal: v.inPortal, Tenant: v.tenant, Tenants: v.tenants, Here: v.here(), Page: data,
	}
	html, err := v.render(page, f)
	if err != nil {
		return err
	}
	return v.send("text/html", html)
}

func (v *visit) render(page string, f frame) ([]byte, error) {
	pool := pages[v.language]()[page]
	layout := pool.Get().(*template.Template)
	defer pool.Put(layout)
	var html bytes.Buffer
	err := layout.Funcs(v.functions()).Execute(&html, f)
	return html.Bytes(), err
}

func (v *visit) send(contentType string, body []byte) error {
	v.w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = v.w.Write(body)
	return nil
}
