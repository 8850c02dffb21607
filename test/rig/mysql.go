package rig

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"sync/atomic"

	_ "github.com/go-sql-driver/mysql" // The driver behind Open.
)

// MySQL is a private MySQL or MariaDB server, whose root has no password.
// Kill and Stop keep its data and its address for the next Start.
type MySQL struct {
	*Process
	Addr string

	dir       string
	command   []string
	databases atomic.Int64
}

// StartMariaDB starts the system's MariaDB, with options added to its command line.
func StartMariaDB(options ...string) (*MySQL, error) {
	server, err := program("mariadbd", "/usr/sbin/mariadbd")
	if err != nil {
		return nil, err
	}
	return startMySQL(
		[]string{"mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"},
		append([]string{server, "--character-set-server=utf8mb4"}, options...))
}

// StartMySQL starts conda-forge's MySQL, or the one installed under HQ_MYSQL_PREFIX.
func StartMySQL(options ...string) (*MySQL, error) {
	server, err := program(filepath.Join(cmp.Or(os.Getenv("HQ_MYSQL_PREFIX"), Prefix("mysql-9")), "bin", "mysqld"))
	if err != nil {
		return nil, err
	}
	return startMySQL(
		[]string{server, "--initialize-insecure"},
		append([]string{server, "--loose-mysqlx=OFF"}, options...))
}

func startMySQL(initialise, serve []string) (*MySQL, error) {
	me, err := user.Current()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "hq-mysql-")
	if err != nil {
		return nil, err
	}
	m := &MySQL{Addr: FreeAddr(), dir: dir}
	private := []string{"--no-defaults", "--datadir=" + dir + "/data", "--tmpdir=" + dir, "--user=" + me.Username}
	m.command = slices.Concat(serve[:1], private, serve[1:], []string{
		"--bind-address=127.0.0.1", "--port=" + portOf(m.Addr), "--socket=" + dir + "/socket", "--pid-file=" + dir + "/pid",
	})
	if out, err := exec.Command(initialise[0], slices.Concat(private, initialise[1:])...).CombinedOutput(); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w\n%s", initialise[0], err, out)
	}
	if err := m.Start(); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Start runs the server again after Kill or Stop, and waits until it answers.
func (m *MySQL) Start() (err error) {
	if m.Process, err = Spawn(exec.Command(m.command[0], m.command[1:]...)); err != nil {
		return err
	}
	return m.Await(func() error { return m.Exec("DO 1") })
}

// Close ends the server and deletes its data.
func (m *MySQL) Close() {
	if m.Process != nil {
		m.Kill()
	}
	_ = os.RemoveAll(m.dir)
}

// Open connects as root; database may be empty.
func (m *MySQL) Open(database string) (*sql.DB, error) {
	return sql.Open("mysql", fmt.Sprintf("root@tcp(%s)/%s?interpolateParams=true&multiStatements=true&timeout=5s", m.Addr, database))
}

// Exec runs statements as root, outside any database.
func (m *MySQL) Exec(statements string) error {
	db, err := m.Open("")
	if err != nil {
		return err
	}
	_, err = db.Exec(statements)
	return errors.Join(err, db.Close())
}

// CreateDatabase makes an empty database and gives its name.
func (m *MySQL) CreateDatabase() (string, error) {
	name := fmt.Sprintf("site%d", m.databases.Add(1))
	return name, m.Exec("CREATE DATABASE " + name + " CHARACTER SET utf8mb4")
}

// Folder is where the server keeps the database's tables.
func (m *MySQL) Folder(database string) string { return filepath.Join(m.dir, "data", database) }

// URL is the value of HOOKQUEUE_DATABASE_URL for the database.
func (m *MySQL) URL(database string) string {
	return "mysql://root@" + m.Addr + "/" + database
}
