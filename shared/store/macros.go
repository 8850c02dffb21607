package store

import (
	"fmt"
)

// A macro is written {name}, or {name argument} where its text has %s.
type macros map[string]string

// sharedMacros are the conditions and columns that many statements need.
var sharedMacros = macros{
	"no_time":    "'1970-01-01'", // the planned_at of a row whose next_attempt_at is NULL
	"unfinished": "status IN ('pending', 'processing')",
	"keyed":      "COALESCE(ordering_key <> '', 0)",
	"past":       "next_attempt_at <= CURRENT_TIMESTAMP",
	"due":        "(next_attempt_at IS NULL OR {past})",
	"in_flight":  "(holder <> 0 AND lease_until > {now})",
	// SQL has not changed the row's time.
	"as_planned": "COALESCE(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = {no_time}, 0)",
	// SQL has changed a pending row's time, or has taken it from a consumer.
	"edited": "(lease_until <> 0 OR NOT {as_planned})",
	// A retry is left to its queue in the broker until it is overdue.
	"admissible": "(in_broker = 0 OR next_attempt_at <= {seconds_ago :overdue_seconds})",
	// The row waits for our own backoff, which we may cut short.
	"backing_off": "next_attempt_at > CURRENT_TIMESTAMP AND {as_planned} AND not_before BETWEEN 1 AND {now}",
	// The engine would send the row: it takes NULL for pending.
	"to_send": "COALESCE(status, 'pending') IN ('pending', 'processing')",
	// When the row falls due, by the columns that a PHP worker has too. NULL if neither holds a real date.
	"due_at":  "CASE WHEN next_attempt_at > '1971-01-01' THEN next_attempt_at WHEN created_at > '1971-01-01' THEN created_at END",
	"too_old": "({to_send} AND {due_at} < {seconds_ago :age_seconds} AND NOT {in_flight})",

	// The row, whose tenant is in the given column, is among those asked for; see Within.
	"within": "(:within = '' OR %s = :within)",

	"described_for_tenant": "(tenant = :tenant OR tenant = '' AND NOT EXISTS " +
		"(SELECT 1 FROM {types} own WHERE own.tenant = :tenant AND own.type = described.type))",

	// Old tables hold NULL, negative numbers, and the most that a TINYINT can.
	"attempts_made":    "CASE WHEN attempts > 0 THEN attempts ELSE 0 END",
	"one_more_attempt": "CASE WHEN attempts >= 127 THEN 127 WHEN attempts > 0 THEN attempts + 1 ELSE 1 END",

	"reason": "CASE WHEN status = 'failed' OR status = 'completed' AND reason IN ('skipped', 'merged') " +
		"THEN COALESCE(reason, '') ELSE '' END",
	// A row that waits gets its endpoint's present URL only when it is sent.
	"present_url": "CASE WHEN destination = endpoint_id " +
		"THEN (SELECT {as_utf8 e.url} FROM {endpoints} e WHERE e.id = t.destination) ELSE {as_utf8 url} END",
	"last_status_code": "(SELECT a.status_code FROM {attempts} a WHERE a.queue_id = t.id AND a.nonce = t.nonce " +
		"ORDER BY a.started_ms DESC, a.number DESC LIMIT 1)",
	"filter":       "`filter`",                                  // a reserved word
	"event_status": "REPLACE(status, 'fanning_out', 'pending')", // as people see it

	// The columns that are scanned into the type of that name.
	"route": "COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum, hookqueue_tenant",
	"candidate": "{route}, id, destination, {attempts_made}, payload_size, ticket, " +
		"{keyed}, in_broker, nonce, COALESCE(event_type, '')",
	"destination": "id, COALESCE(name, ''), down_since, failing_since, strikes, setbacks, COALESCE(last_error, ''), probe_id, tenant, " +
		"streak_since, failed_ms",
	"attempt": "queue_id, number, kind, counted, started_ms, duration_ms * 1000000, COALESCE(status_code, 0), " +
		"COALESCE(error, ''), COALESCE(response, ''), COALESCE(url, ''), COALESCE(exchange, '')",
	"subscriber": "id, url, event_types, {filter}, rules, tenant",
	"link":       "id, tenant, endpoint_id, manage, expires_ms, created_ms",
	"tenant":     "id, name, allow_networks, max_endpoints, publish_rate, credentials, created_ms",
	"endpoint": "{subscriber}, COALESCE(name, ''), description, credentials, max_concurrency, rate_limit, " +
		"next_slot_us - {now} * 1000, status, COALESCE(disabled_reason, ''), resumed_ms, created_ms, version",
	"webhook": "id, nonce, COALESCE(url, ''), COALESCE(status, 'pending'), " +
		"{reason}, {attempts_made}, {millis next_attempt_at}, {millis created_at}, " +
		"COALESCE(ordering_key, ''), COALESCE(idempotency_key, ''), COALESCE(endpoint_id, 0), COALESCE(event_id, 0), " +
		"COALESCE(event_type, ''), hookqueue_tenant, url_sum, parked = 1, parked = 2, {in_flight}, not_before > {now}",

	"payload_start":   fmt.Sprintf("SUBSTR({exact_payload}, 1, %d)", SmallPayload+1),
	"exact_payload":   "{bytes payload}",
	"payload_columns": "payload",
	"payload_values":  ":payload",
}

// rewrittenJSONMacros are for a server that rewrites JSON. There, body keeps the published bytes beside payload,
// and stands for it until somebody changes payload.
var rewrittenJSONMacros = macros{
	"exact_payload":   "CASE WHEN payload = CAST(body AS JSON) THEN CAST(body AS BINARY) ELSE CAST(payload AS BINARY) END",
	"payload_columns": "body, payload",
	"payload_values":  ":payload, body",
}

var mysqlMacros = macros{
	"by_id":         "FORCE INDEX (PRIMARY)",
	"by_index":      "FORCE INDEX (`%s`)",
	"for_update":    "FOR UPDATE",
	"insert_ignore": "INSERT IGNORE",
	// A DELETE that scans a small table locks it against INSERTs. Only the syntax for several tables takes a hint.
	"delete_by_id": "DELETE t FROM %s t {by_id}",
	"bytes":        "CAST(%s AS BINARY)",
	"as_utf8":      "CONVERT(%s USING utf8mb4) COLLATE utf8mb4_bin", // An old table may have another character set.
	"is":           "<=>",

	// Times are Unix milliseconds. {datetime} rounds up, so that nothing goes early, and {millis} is its reverse.
	// Past 2037 some servers' Unix time functions fail the statement, so there the present offset from UTC stands in.
	"now":         "(TIMESTAMPDIFF(MICROSECOND, DATE'1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)",
	"about_now":   "1000 * UNIX_TIMESTAMP() + 1000",
	"seconds_ago": "NOW() - INTERVAL %s SECOND",
	"datetime": "IF((%s) < 2145916800000, FROM_UNIXTIME((%s + 999) DIV 1000)," +
		" NOW() + INTERVAL ((%s + 999) DIV 1000 - UNIX_TIMESTAMP()) SECOND)",
	"millis": "1000 * IF(%s BETWEEN '1971-01-01' AND '2038-01-01', FLOOR(UNIX_TIMESTAMP(%s))," +
		" UNIX_TIMESTAMP() + TIMESTAMPDIFF(SECOND, NOW(), %s))",

	// field_is takes a JSON path and a text.
	// payload_like ignores the case of ASCII letters. It takes the bytes for latin1, which is several times faster than utf8mb4.
	"payload_like": "CONVERT(CAST(payload AS BINARY) USING latin1) COLLATE latin1_general_ci LIKE ?",
	"field_is":     "CASE WHEN JSON_VALID(payload) THEN CAST(JSON_UNQUOTE(JSON_EXTRACT(payload, ?)) AS BINARY) = CAST(? AS BINARY) END",

	"id":     "BIGINT AUTO_INCREMENT PRIMARY KEY",
	"status": "ENUM('pending', 'processing', 'failed', 'completed')",
	"json":   "JSON",
	"key":    "VARBINARY(255)",
	"utf8":   "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
	"engine": "ENGINE=InnoDB DEFAULT CHARSET=utf8mb4",

	// Bytes, because a collation may ignore letter case and trailing spaces. Longer than any id,
	// so that a text which a lax INSERT has cut short is no tenant's.
	"tenant_id": "VARBINARY(80)",
}

var sqliteMacros = macros{
	"by_id":         "NOT INDEXED",
	"by_index":      "INDEXED BY `%s`",
	"for_update":    "",
	"insert_ignore": "INSERT OR IGNORE",
	"delete_by_id":  "DELETE FROM %s",
	"bytes":         "CAST(%s AS BLOB)",
	"as_utf8":       "%s",
	"is":            "IS",

	"now":         "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
	"about_now":   "{now}",
	"seconds_ago": "datetime(unixepoch() - %s, 'unixepoch')",
	"datetime":    "datetime((%s + 999) / 1000, 'unixepoch')",
	"millis":      "1000 * unixepoch(%s)",

	"payload_like": "CAST(payload AS TEXT) LIKE ?",
	"field_is": `CASE WHEN json_valid(payload) THEN (SELECT CASE WHEN field LIKE '"%' THEN field ->> '$' ELSE field END` +
		" FROM (SELECT payload -> ? AS field)) = ? END",

	"id":     "INTEGER PRIMARY KEY AUTOINCREMENT",
	"status": "TEXT",
	"json":   "TEXT",
	"key":    "TEXT",
	"utf8":   "",
	"engine": "",

	"tenant_id": "TEXT",
}
