//go:build long

package faults

import (
	"fmt"

	"github.com/stretchr/testify/require"
)

// It needs a server of its own. The limit binds only new connections, so the open ones are cut.
var exhaustConnections = fault{"too many connections", database, repeats | refusals, func(w *world) func() {
	usual := w.Int(w.t, "SELECT @@max_connections")
	admin, err := w.DB.Conn(w.t.Context())
	require.NoError(w.t, err)
	limit := func(n int) {
		_, err := admin.ExecContext(w.t.Context(), fmt.Sprint("SET GLOBAL max_connections = ", n))
		require.NoError(w.t, err)
	}
	awaitRefusal := w.expectInLog("Too many connections")
	limit(1)
	reconnect := w.cut(w.producersToDatabase, w.consumersToDatabase)
	reconnect()
	awaitRefusal()
	return func() {
		limit(usual)
		require.NoError(w.t, admin.Close())
	}
}}
