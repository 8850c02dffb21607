package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/config"
)

// sampled is how many of the newest rows Diagnose looks at, so that it stays quick on a table of any size.
const sampled = 50_000

var (
	commandDenied = []uint16{1142, 1143}
	noSuchTable   = []uint16{1146}
)

// Diagnosis is what can be learnt of a MySQL or MariaDB server without changing it.
type Diagnosis struct {
	Version    string
	Now        time.Time
	ZoneOffset time.Duration // of NOW() from UTC
	Packet     int
	ReadOnly   bool
	Durable    bool     // a commit survives a power cut
	Lacking    []string // privileges on our tables
	Queue      *QueueDiagnosis
}

// QueueDiagnosis is the state of a queue table that exists and can be read, adopted or not.
type QueueDiagnosis struct {
	Engine         string
	URLWidth       int
	URLObstacle    string // see Limits
	URLCharset     string
	PayloadCharset string // empty for MySQL's own JSON type
	CutURLs        []int64
	Shifted        []int64 // rows that wait for a whole number of half hours from their creation
}

// OpenExisting is Open for those who only look: it makes no embedded store where there is none.
func OpenExisting(cfg config.Config) (*Store, error) {
	if cfg.MySQL == nil {
		if _, err := os.Stat(filepath.Join(cfg.DataDir, "hookqueue.db")); err != nil {
			return nil, fmt.Errorf("%s holds no store; `hookqueue serve` makes one, "+
				"or set HOOKQUEUE_DATA_DIR or HOOKQUEUE_DATABASE_URL to the value that the engine uses (%w)",
				cfg.DataDir, errors.Unwrap(err))
		}
	}
	return Open(cfg)
}

// NeedsMigrating tells an error of Load that Migrate would cure.
func NeedsMigrating(err error) bool { return errors.Is(err, errNotMigrated) }

// Diagnose examines MySQL or MariaDB. It needs neither Load nor the tables.
func (s *Store) Diagnose(ctx context.Context) (Diagnosis, error) {
	d, err := one(ctx, s, s.reader, func(d *Diagnosis) []any {
		return []any{&d.Version, moment{&d.Now}, &d.ZoneOffset, &d.Packet, &d.ReadOnly, &d.Durable}
	}, s.compose(`SELECT VERSION(), {now}, TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW()) * 1000000000, @@max_allowed_packet,
		CAST(@@read_only AS CHAR) NOT IN ('0', 'OFF'), @@innodb_flush_log_at_trx_commit IN (1, 3)`))
	if err != nil || d.ReadOnly {
		return d, err
	}
	if d.Lacking, err = s.lackingPrivileges(ctx); err != nil || slices.Contains(d.Lacking, "SELECT") {
		return d, err
	}
	d.Queue, err = s.diagnoseQueue(ctx)
	return d, err
}

// uses are the four ways in which the engine uses a table. Each takes the table and one of its columns.
var uses = []string{
	"SELECT 1 FROM {%[1]s} WHERE FALSE",
	"INSERT INTO {%[1]s} (%[2]s) VALUES (0)",
	"UPDATE {%[1]s} SET %[2]s = 0 WHERE FALSE",
	"DELETE FROM {%[1]s} WHERE FALSE",
}

// tryUse has the statement explained, which checks it as running would, through roles and wildcards too.
func (s *Store) tryUse(ctx context.Context, use string, t table) error {
	_, err := s.reader.ExecContext(ctx, s.compose("EXPLAIN "+fmt.Sprintf(use, t.name, "`"+t.columns[0].name+"`")).text)
	return err
}

func (s *Store) lackingPrivileges(ctx context.Context) (lacking []string, err error) {
	for _, statement := range uses {
		for _, t := range batch.Keep(tables, func(t table) bool { return !t.optional }) {
			err := s.tryUse(ctx, statement, t)
			if isCode(err, commandDenied) {
				lacking = append(lacking, strings.Fields(statement)[0])
				break
			}
			if err != nil && !isCode(err, noSuchTable) {
				return nil, s.explain(err)
			}
		}
	}
	return lacking, nil
}

func (s *Store) diagnoseQueue(ctx context.Context) (*QueueDiagnosis, error) {
	have, err := s.inspect(ctx, s.reader, "queue")
	if err != nil || len(have) == 0 {
		return nil, err
	}
	url, _ := findColumn(have, "url")
	payload, _ := findColumn(have, "payload")
	q := &QueueDiagnosis{URLWidth: url.width}
	q.URLCharset, _, _ = strings.Cut(url.collation, "_")
	q.PayloadCharset, _, _ = strings.Cut(payload.collation, "_")
	if q.Engine, err = s.queueEngine(ctx, s.reader); err != nil {
		return nil, err
	}
	if q.URLObstacle, err = s.urlObstacle(ctx, url); err != nil {
		return nil, err
	}
	newest := func(condition string) ([]int64, error) {
		sample := "SELECT id, " + condition + " AS suspect FROM {queue} ORDER BY id DESC LIMIT ?"
		return s.ids(ctx, s.compose("SELECT id FROM ("+sample+") newest WHERE suspect ORDER BY id DESC", sampled))
	}
	if q.CutURLs, err = newest("status <> 'completed' AND CHAR_LENGTH(url) = 255"); err != nil {
		return nil, err
	}
	const wait = "TIMESTAMPDIFF(SECOND, created_at, next_attempt_at)"
	q.Shifted, err = newest("status = 'pending' AND attempts = 0 AND next_attempt_at > NOW() AND " +
		wait + " BETWEEN 3598 AND 24 * 3600 - 3 AND (" + wait + " + 2) % 1800 <= 4")
	return q, err
}
