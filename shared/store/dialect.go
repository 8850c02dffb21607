package store

import (
	"maps"
	"regexp"
	"strings"
)

// A dialect is the statements as one server takes them, with one table prefix.
type dialect struct {
	isMySQL    bool
	macros     macros
	statements map[*statement][]string // see splitAtArguments
}

// newDialect also makes a macro for each table, such as {queue}, and a hint for each index, such as {by_due}.
func (s *Store) newDialect(rewritesJSON bool) *dialect {
	d := &dialect{isMySQL: s.cfg.MySQL != nil, macros: maps.Clone(sharedMacros), statements: map[*statement][]string{}}
	if d.isMySQL {
		maps.Copy(d.macros, mysqlMacros)
	} else {
		maps.Copy(d.macros, sqliteMacros)
	}
	if rewritesJSON {
		maps.Copy(d.macros, rewrittenJSONMacros)
	}
	for _, t := range tables {
		d.macros[t.name] = "`" + s.table(t.name) + "`"
		for _, i := range t.indexes {
			d.macros["by_"+i.name] = "{by_index " + s.indexName(i) + "}"
		}
	}
	for _, st := range statements {
		d.statements[st] = splitAtArguments(d.render(st))
	}
	return d
}

func (d *dialect) render(st *statement) string {
	if !d.isMySQL && st.onSQLite != "" {
		return d.expand(st.onSQLite)
	}
	return d.expand(st.text)
}

var innermostMacro = regexp.MustCompile(`\{\w+( [^{}]*)?\}`)

func (d *dialect) expand(text string) string {
	for innermostMacro.MatchString(text) {
		text = innermostMacro.ReplaceAllStringFunc(text, func(use string) string {
			name, argument, _ := strings.Cut(use[1:len(use)-1], " ")
			meaning, known := d.macros[name]
			if !known {
				panic("store: there is no macro " + name)
			}
			return strings.ReplaceAll(meaning, "%s", argument)
		})
	}
	return text
}
