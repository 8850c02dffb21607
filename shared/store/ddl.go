package store

import (
	"fmt"
	"strings"
)

const online = ", LOCK=NONE"

// changes lists the statements that bring a table from what it has to the schema.
func (s *Store) changes(t table, have []existing) []string {
	var columns, indexes []string
	for _, c := range t.columns {
		if _, ok := find(have, c.name); !ok {
			columns = append(columns, "`"+c.name+"` "+c.definition)
		}
	}
	for _, i := range t.indexes {
		if _, ok := find(have, s.indexName(i)); !ok {
			indexes = append(indexes, s.addIndex(t, i))
		}
	}
	if len(have) > 0 {
		return append(s.together(t, "ADD COLUMN ", columns), s.together(t, "", indexes)...)
	}
	if t.primaryKey != "" {
		columns = append(columns, "PRIMARY KEY ("+t.primaryKey+")")
	}
	create := "CREATE TABLE IF NOT EXISTS {" + t.name + "} (" + strings.Join(columns, ", ") + ") {engine}"
	return append([]string{create}, s.together(t, "", indexes)...)
}

func (s *Store) addIndex(t table, i index) string {
	kind := "INDEX"
	if i.unique {
		kind = "UNIQUE INDEX"
	}
	if s.cfg.MySQL != nil {
		return fmt.Sprintf("ADD %s `%s` (%s)", kind, s.indexName(i), i.columns)
	}
	return fmt.Sprintf("CREATE %s IF NOT EXISTS `%s` ON {%s} (%s)", kind, s.indexName(i), t.name, i.columns)
}

// together makes one ALTER of the clauses, which reads the table once. SQLite takes them singly.
func (s *Store) together(t table, verb string, clauses []string) []string {
	alter := "ALTER TABLE {" + t.name + "} " + verb
	switch {
	case len(clauses) == 0:
		return nil
	case s.cfg.MySQL != nil:
		return []string{alter + strings.Join(clauses, ", "+verb) + online}
	case verb != "":
		for i := range clauses {
			clauses[i] = alter + clauses[i]
		}
	}
	return clauses
}
