package store

import (
	"errors"
	"fmt"
	"maps"
)

// noTimeLimit continues a SET. MariaDB and MySQL name the limit differently, and each runs only its own comment.
const noTimeLimit = " /*M!100101 , max_statement_time = 0 */ /*!50708 , max_execution_time = 0 */"

// sessionVariables is all that our statements assume, whatever the server's defaults are. Those of the URL win.
// The driver sends them in one SET for each connection.
func sessionVariables(fromURL map[string]string) map[string]string {
	variables := map[string]string{
		"sql_mode":                 "'STRICT_ALL_TABLES'", // and no more, since old tables hold zero dates
		"autocommit":               "1",
		"innodb_lock_wait_timeout": rowLockSeconds,
		"lock_wait_timeout":        tableLockSeconds,
		"wait_timeout":             idleSeconds,

		"sql_safe_updates": "0",                    // refuses a write that names no key, such as the check behind /readyz
		"sql_select_limit": "18446744073709551615", // cuts answers short in silence; this is the server's value for no limit
		"sql_big_selects":  "1",                    // turns max_join_size off
		"sql_auto_is_null": "0",                    // makes IS NULL match the row that was last inserted
		"completion_type":  "'NO_CHAIN'",           // otherwise a COMMIT opens a transaction, or closes the connection
		"unique_checks":    "1",                    // idempotency keys rest on unique indexes
	}
	maps.Copy(variables, fromURL)
	// We have our own time-outs, and a migration that is cut short each time never ends.
	if fromURL["max_statement_time"] == "" && fromURL["max_execution_time"] == "" {
		variables["unique_checks"] += noTimeLimit
	}
	return variables
}

// What a SET can be refused with: its syntax; a variable that is unknown, global, read-only or privileged; a wrong value.
var (
	badSyntax   = []uint16{1064}
	badVariable = []uint16{1054, 1064, 1115, 1193, 1227, 1228, 1229, 1231, 1232, 1238, 1273, 1298, 1621, 1649}
)

var errBadOption = errors.New("has an option that the server does not accept as a session variable")

func optionError(refusal error) error {
	if isCode(refusal, badSyntax) {
		// The server's words repeat the values, which may be secret.
		return fmt.Errorf("%w; remove it, or put its value in quotes, as in time_zone='%%2B00:00'", errBadOption)
	}
	return fmt.Errorf("%w: %w; correct or remove it", errBadOption, refusal)
}
