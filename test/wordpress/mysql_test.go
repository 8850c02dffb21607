package wordpress

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// MySQL, unlike MariaDB, rewrites JSON and refuses some of it.
func TestSharingMySQL(t *testing.T) {
	t.Parallel()
	mysql, err := rig.StartMySQL("--max-allowed-packet=4M", "--innodb-flush-log-at-trx-commit=0", "--skip-log-bin", "--performance-schema=OFF")
	require.NoError(t, err)
	t.Cleanup(mysql.Close)
	b := bareBlogOn(t, core.On(mysql), viaDatabase, "wp_")
	b.connect(t, viaDatabase)
	b.startEngine(t)
	b.subscribe(t)
	direct := rig.NewReceiver(t)

	t.Run("the bytes given are the bytes sent", func(t *testing.T) {
		const payload = `{"z":1,"a":2.10, "é":18446744073709551617}`
		b.php(t, `hookqueue_send('%s', '%s'); hookqueue_publish('a.b', '%[2]s');`, direct.URL, payload)
		require.Equal(t, payload, direct.Next(t).Payload)
		require.Equal(t, payload, b.news(t)[0].raw)
	})

	t.Run("a row that it refuses is set aside", func(t *testing.T) {
		b.php(t, `foreach (['[1]', '{"n":1e999}', '["é' . str_repeat('x', 2200000) . '"]', '[2]'] as $payload) {
			true === hookqueue_send('%s', $payload, ['ordering_key' => 'k']) or exit(1);
		}`, direct.URL)
		require.Equal(t, []string{"[1]", "[2]"}, []string{direct.Next(t).Payload, direct.Next(t).Payload})
		require.Equal(t, []int{2, 1, 1}, []int{b.outbox(t, "TRUE"), b.outbox(t, "reason LIKE '%Invalid JSON%'"), b.outbox(t, "reason LIKE '%max_allowed_packet%'")})
	})

	t.Run("a row waits while the table takes none", func(t *testing.T) {
		require.NoError(t, b.engine.Stop(), "a running engine would make the table again")
		b.store.Exec(t, "RENAME TABLE wp_webhook_events TO away")
		b.php(t, `wp_set_post_tags(1, 'old');`)
		require.Equal(t, 1, b.outbox(t, "refused = 0"))

		// The table comes back at the worst moment: the INSERT has failed, and the relay is about to ask why.
		b.php(t, `add_filter('query', function ($sql) use ($wpdb) {
				strpos($sql, 'FROM DUAL') && mysqli_query($wpdb->dbh, 'RENAME TABLE away TO wp_webhook_events');
				return $sql;
			});
			Hookqueue\Backoff::clear();
			wp_update_term((int) term_exists('old'), 'post_tag', ['name' => 'new']);`)
		require.Zero(t, b.outbox(t, "reason LIKE '%exist%'"), "rows that were blamed for the missing table")
		b.startEngine(t)
		events := b.news(t)
		require.Len(t, events, 2)
		require.Contains(t, events[1].raw, `"name":"new"`)
	})
}
