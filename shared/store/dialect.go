package store

import (
	"fmt"
	"strings"
	"time"
)

// dialect is the SQL that MySQL and SQLite cannot share.
type dialect struct {
	primaryHint  string
	indexHint    string // of an index's name
	unchecked    string // before an UPDATE that leaves the payload alone, which MariaDB would parse again
	unionPart    string // of a SELECT with its own ORDER BY and LIMIT
	secondsAgo   string
	forUpdate    string
	insertIgnore string
	nowMillis    string
	aboutNow     string // nowMillis or up to a second more, and cheap to parse in every row of an INSERT
	dueSince     string // of a due row in VALUES, where MySQL can name a column that came before
	toDatetime   string // of Unix milliseconds; rounds up, so that nothing goes early
	toMillis     string // of a DATETIME
	bytes        string // of text
	nullOrDue    string // of a SELECT and the rest of its clauses; SQLite cannot make one index range of both
	urlHas       string // takes a text, which an old table's character set may not hold
	fieldIs      string // takes a JSON path and then a text
	types        *strings.Replacer
}

// Past 2037 some servers' Unix time functions give up, which fails a whole statement, so the present offset from UTC stands in.
var mysqlDialect = dialect{
	primaryHint:  "FORCE INDEX (PRIMARY)",
	indexHint:    "FORCE INDEX (`%s`)",
	unchecked:    "/*M!100201 SET STATEMENT check_constraint_checks = 0 FOR */ ",
	unionPart:    "(%s)",
	secondsAgo:   "NOW() - INTERVAL %d SECOND",
	forUpdate:    "FOR UPDATE",
	insertIgnore: "INSERT IGNORE",
	nowMillis:    "(TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)",
	aboutNow:     "1000*UNIX_TIMESTAMP()+1000",
	dueSince:     "due_since",
	toDatetime:   "IF(%[1]s < 2145916800000, FROM_UNIXTIME((%[1]s + 999) DIV 1000), NOW() + INTERVAL ((%[1]s + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND)",
	toMillis:     "1000 * IF(%[1]s BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(%[1]s)), UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), %[1]s))",
	bytes:        "CAST(%s AS BINARY)",
	nullOrDue:    "%s AND " + isDue + "%s",
	urlHas:       "INSTR(LOWER(CONVERT(url USING utf8mb4)) COLLATE utf8mb4_bin, LOWER(?)) > 0",
	fieldIs:      "CASE WHEN JSON_VALID(payload) THEN CAST(JSON_UNQUOTE(JSON_EXTRACT(payload, ?)) AS BINARY) = CAST(? AS BINARY) END",
	types: strings.NewReplacer(
		"{id}", "BIGINT AUTO_INCREMENT PRIMARY KEY",
		"{status}", "ENUM('pending', 'processing', 'failed', 'completed')",
		"{json}", "JSON",
		"{key}", "VARBINARY(255)",
		"{utf8}", "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
		"{engine}", "ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"),
}

var sqliteDialect = dialect{
	primaryHint:  "NOT INDEXED",
	indexHint:    "INDEXED BY `%s`",
	unionPart:    "SELECT * FROM (%s)",
	secondsAgo:   "datetime('now', '-%d seconds')",
	insertIgnore: "INSERT OR IGNORE",
	nowMillis:    "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
	aboutNow:     "{ms}",
	dueSince:     "{ms}",
	toDatetime:   "datetime((%s + 999) / 1000, 'unixepoch')",
	toMillis:     "1000 * unixepoch(%s)",
	bytes:        "CAST(%s AS BLOB)",
	nullOrDue:    "%[1]s AND next_attempt_at IS NULL UNION ALL SELECT * FROM (%[1]s AND " + isPast + "%[2]s)",
	urlHas:       "INSTR(LOWER(url), LOWER(?)) > 0",
	fieldIs:      "CASE WHEN json_valid(payload) THEN (SELECT CASE WHEN field LIKE '\"%' THEN field ->> '$' ELSE field END FROM (SELECT payload -> ? AS field)) = ? END",
	types: strings.NewReplacer(
		"{id}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{status}", "TEXT", "{json}", "TEXT", "{key}", "TEXT", "{utf8}", "", "{engine}", ""),
}

// datetime is the SQL for the DATETIME, in the zone of NOW(), of an expression in Unix milliseconds.
func (s *Store) datetime(ms string) string { return fmt.Sprintf(s.dialect.toDatetime, ms) }

// unixMillis is the reverse of datetime.
func (s *Store) unixMillis(column string) string { return fmt.Sprintf(s.dialect.toMillis, column) }

// fromNow is the SQL for a deadline by the database's clock.
func fromNow(d time.Duration) string { return fmt.Sprintf("({ms} + %d)", d.Milliseconds()) }

// exactPayload is the SQL for a row's bytes as they were published, for as long as nobody has changed its payload.
func (s *Store) exactPayload() string {
	if s.Limits().rewritesJSON {
		return "CASE WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY) ELSE CAST(payload AS BINARY) END"
	}
	return fmt.Sprintf(s.dialect.bytes, "payload")
}

// payloadColumns and their values store one argument: as it is, and beside it where the server rewrites JSON.
func (s *Store) payloadColumns() (columns, values string) {
	if s.Limits().rewritesJSON {
		return "body, payload", "?, body"
	}
	return "payload", "?"
}
