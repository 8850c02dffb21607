package rig

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"
)

// UsersTable is the table that users have before they meet the engine.
const UsersTable = `CREATE TABLE wp_webhook_queue (
    id BIGINT AUTO_INCREMENT PRIMARY KEY,
    url VARCHAR(255) NOT NULL,
    payload JSON NOT NULL,
    status ENUM('pending', 'processing', 'failed', 'completed') DEFAULT 'pending',
    attempts TINYINT DEFAULT 0,
    next_attempt_at DATETIME,
    created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP
) ENGINE=InnoDB`

// Exec runs a statement, and gives the id of the row that it inserted, if any.
func (s *Site) Exec(t testing.TB, statement string, args ...any) int64 {
	t.Helper()
	result, err := s.DB.Exec(statement, args...)
	require.NoError(t, err)
	id, err := result.LastInsertId()
	require.NoError(t, err)
	return id
}

// Insert publishes a webhook as users' PHP does.
func (s *Site) Insert(t testing.TB, url, payload string) int64 {
	t.Helper()
	return s.Exec(t, "INSERT INTO wp_webhook_queue (url, payload) VALUES (?, ?)", url, payload)
}

// Int runs a query that gives one number.
func (s *Site) Int(t testing.TB, query string, args ...any) int {
	t.Helper()
	var n int
	require.NoError(t, s.DB.QueryRow(query, args...).Scan(&n))
	return n
}

// Strings runs a query of one column. NULL comes as the empty string.
func (s *Site) Strings(t testing.TB, query string, args ...any) []string {
	t.Helper()
	rows, err := s.DB.Query(query, args...)
	require.NoError(t, err)
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value sql.NullString
		require.NoError(t, rows.Scan(&value))
		values = append(values, value.String)
	}
	require.NoError(t, rows.Err())
	return values
}

// Count counts the rows of wp_webhook_queue that meet the condition.
func (s *Site) Count(t testing.TB, condition string, args ...any) int {
	t.Helper()
	return s.Int(t, "SELECT COUNT(*) FROM wp_webhook_queue WHERE "+condition, args...)
}

// AwaitCount waits until exactly want rows of wp_webhook_queue meet the condition.
func (s *Site) AwaitCount(t testing.TB, want int, condition string, args ...any) {
	t.Helper()
	var got int
	poll(Patience, func() bool {
		got = s.Count(t, condition, args...)
		return got == want
	})
	require.Equal(t, want, got, "rows where %s %v", condition, args)
}
