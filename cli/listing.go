package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

const maxPage = 200

// listing is a list of the API, and the table that shows it.
type listing[T any] struct {
	path    string
	query   url.Values
	unpaged bool
	limit   int // zero for all
	header  []any
	row     func(T) []any
	none    string // the note for an empty list
	forAll  string // the command that has no limit

	showsTenant bool // true from the first page that has an item with a tenant
}

func (l listing[T]) print(s session) error {
	shown, err := l.eachPage(s, func(items []json.RawMessage, first bool) error {
		if !s.json {
			return l.printRows(s.out, items, first)
		}
		printItems(s.out, items, first)
		return nil
	})
	switch {
	case err != nil || !s.json:
	case shown == 0:
		fmt.Fprintln(s.out, `{"items":[]}`)
	default:
		fmt.Fprintln(s.out, "\n]}")
	}
	return err
}

// eachPage follows the cursor, and holds one page at a time. first is true if no earlier page had an item.
func (l listing[T]) eachPage(s session, visit func(items []json.RawMessage, first bool) error) (shown int, _ error) {
	searching := s.newProgress()
	more := true
	for more && (l.limit == 0 || shown < l.limit) {
		if !l.unpaged {
			l.query.Set("limit", strconv.Itoa(l.pageSize(shown)))
		}
		var page wire.Page[json.RawMessage]
		err := s.call("GET "+l.path+"?"+l.query.Encode(), nil, &page)
		searching.clear()
		if err != nil {
			return shown, err
		}
		if err := visit(page.Items, shown == 0); err != nil {
			return shown, err
		}
		shown += len(page.Items)
		cursor := orZero(page.NextCursor)
		more = cursor != "" && !l.unpaged
		if more {
			l.query.Set("cursor", cursor)
		}
		if page.StoppedEarly {
			searching.show(searchProgress(shown, page.SearchedTo))
		}
	}
	searching.clear()
	return shown, l.noteEnd(s, shown, more)
}

func searchProgress(found int, to time.Time) string {
	if to.IsZero() {
		return fmt.Sprintf("Still searching; %d found so far…", found)
	}
	return fmt.Sprintf("Searched back to %s; %d found so far…", terminal.Clock(to), found)
}

func (l listing[T]) noteEnd(s session, shown int, more bool) error {
	if shown == 0 {
		if err := s.checkTenant(l.query.Get("tenant")); err != nil {
			return err
		}
	}
	switch {
	case s.json:
	case shown == 0:
		s.cmd.PrintErrln(l.none)
	case more:
		s.cmd.PrintErrf("These are the newest %d. To see all, run '%s' with the same filters.\n", shown, l.forAll)
	}
	return nil
}

func (l listing[T]) pageSize(shown int) int {
	if l.limit == 0 {
		return maxPage
	}
	return min(l.limit-shown, maxPage)
}

func printItems(out io.Writer, items []json.RawMessage, first bool) {
	for i, raw := range items {
		before := ",\n"
		if first && i == 0 {
			before = "{\"items\":[\n"
		}
		fmt.Fprint(out, before, terminal.OneLine(raw))
	}
}

func (l *listing[T]) printRows(out io.Writer, items []json.RawMessage, first bool) error {
	rows := terminal.NewTable(out)
	gainsTenant := !l.showsTenant && slices.ContainsFunc(items, func(raw json.RawMessage) bool { return tenantOf(raw) != "" })
	l.showsTenant = l.showsTenant || gainsTenant
	if gainsTenant || first && len(items) > 0 {
		rows.Add(l.withTenant(l.header, "TENANT")...)
	}
	for _, raw := range items {
		var item T
		if err := json.Unmarshal(raw, &item); err != nil {
			return err
		}
		rows.Add(l.withTenant(l.row(item), tenantOf(raw))...)
	}
	return rows.Flush()
}

func (l listing[T]) withTenant(cells []any, tenant string) []any {
	if !l.showsTenant {
		return cells
	}
	return slices.Concat(cells[:1], []any{tenant}, cells[1:])
}

func tenantOf(item json.RawMessage) string {
	var owned struct{ Tenant string }
	_ = json.Unmarshal(item, &owned)
	return owned.Tenant
}
