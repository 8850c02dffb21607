package store

import (
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-sql-driver/mysql"
	"modernc.org/sqlite"
	sqlitecode "modernc.org/sqlite/lib"

	"github.com/hookqueue/hookqueue/shared/config"
)

const (
	connections = 14
	ioTimeout   = 10 * time.Second
)

func openMySQL(cfg config.Config) (pools, error) {
	var problems []error
	open := func(size int, isolation string, readTimeout time.Duration, session map[string]string) *sql.DB {
		c := cfg.MySQL.Clone()
		c.Params = map[string]string{
			"sql_mode":                 "'STRICT_ALL_TABLES'", // and no more, since old tables hold zero dates
			"autocommit":               "1",
			"innodb_lock_wait_timeout": "3",
			"wait_timeout":             "9", // frees the locks of a transaction that froze or was cut off, usually before ioTimeout lets its process go on
		}
		maps.Copy(c.Params, cfg.MySQL.Params)
		maps.Copy(c.Params, session)
		c.InterpolateParams, c.ClientFoundRows, c.ParseTime, c.RejectReadOnly, c.MaxAllowedPacket = true, true, false, true, 0
		c.Timeout, c.ReadTimeout, c.WriteTimeout, c.Logger = ioTimeout/2, readTimeout, ioTimeout, &mysql.NopLogger{}
		problems = append(problems, c.Apply(mysql.Charset("utf8mb4", "utf8mb4_general_ci")))
		connector, err := mysql.NewConnector(c)
		problems = append(problems, err)
		db := sql.OpenDB(isolated{connector, isolation})
		db.SetMaxOpenConns(size)
		db.SetMaxIdleConns(size)
		db.SetConnMaxIdleTime(4 * time.Second)
		db.SetConnMaxLifetime(time.Minute)
		return db
	}
	main := open(connections, readCommitted, ioTimeout, nil)
	return pools{
		writer:  main,
		reader:  main,
		glancer: open(2, readUncommitted, ioTimeout, nil),
		walker:  open(3, readCommitted, ioTimeout, map[string]string{"time_zone": "'+00:00'"}),
		// An ALTER waits for open transactions while INSERTs queue behind it, so it gives up after a second.
		schema: open(1, readCommitted, 0, map[string]string{"lock_wait_timeout": "1"}),
	}, errors.Join(problems...)
}

func openSQLite(cfg config.Config) (pools, error) {
	path, err := filepath.Abs(filepath.Join(cfg.DataDir, "hookqueue.db"))
	if err == nil {
		err = os.MkdirAll(cfg.DataDir, 0o700)
	}
	if err != nil {
		return pools{}, &config.Error{Setting: "DATA_DIR", Problem: fmt.Errorf("must be a writable folder: %w", err)}
	}
	dsn := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() +
		"?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=temp_store(MEMORY)"
	var problems []error
	open := func(size int) *sql.DB {
		db, err := sql.Open("sqlite", dsn)
		if problems = append(problems, err); err == nil {
			db.SetMaxOpenConns(size)
			db.SetMaxIdleConns(size)
		}
		return db
	}
	// With one writer, our own writes queue in the process instead of polling the file's lock.
	writer, reader := open(1), open(4)
	return pools{writer: writer, reader: reader, glancer: reader, walker: open(2), schema: writer}, errors.Join(problems...)
}

// Server errors that we tell apart.
var (
	deadlocked   = []uint16{1213, 1020}
	duplicateKey = []uint16{1062}
	lockTimedOut = []uint16{1205}
	needsCopy    = []uint16{1845, 1846}
	badValue     = []uint16{1153, 1292, 1300, 1366, 1406, 3140, 3157, 3819, 4025}
	notAdmitted  = []uint16{1044, 1045, 1049, 1130, 1142, 1193, 1698, 3159}
)

func isCode(err error, codes []uint16) bool {
	server, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(codes, server.Number)
}

func isSQLiteCode(err error, codes ...int) bool {
	embedded, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, embedded.Code())
}

func isDeadlock(err error) bool { return isCode(err, deadlocked) }

func isDuplicate(err error) bool {
	return isCode(err, duplicateKey) || isSQLiteCode(err, sqlitecode.SQLITE_CONSTRAINT_UNIQUE)
}

// explain marks the errors that waiting will not cure.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isCode(err, badValue), errors.Is(err, mysql.ErrPktTooLarge):
		return fmt.Errorf("%w: %w", ErrRefused, err)
	case errors.Is(err, mysql.ErrInvalidConn):
		// The idle connections have probably gone silent too, and each would cost a time-out.
		s.writer.SetMaxIdleConns(0)
		s.writer.SetMaxIdleConns(connections)
	case s.Loaded():
	case isCode(err, notAdmitted), untrusted, errors.Is(err, mysql.ErrNoTLS):
		return &config.Error{Setting: "DATABASE_URL", Problem: fmt.Errorf(
			"does not work: %w; check the user, password, database and privileges, and HOOKQUEUE_CA_FILE for a private CA", err)}
	case isSQLiteCode(err, sqlitecode.SQLITE_CANTOPEN, sqlitecode.SQLITE_NOTADB, sqlitecode.SQLITE_READONLY):
		return &config.Error{Setting: "DATA_DIR", Problem: fmt.Errorf("must be a writable folder for hookqueue.db: %w", err)}
	}
	return err
}
