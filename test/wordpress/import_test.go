package wordpress

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

var imported = flag.Int("posts", 1500, "how many posts the import has")

func TestAnImportRunsInFlatMemory(t *testing.T) {
	inBothModes(t, func(t *testing.T, m mode) {
		posts := *imported
		b := bareBlog(t, m, "wp_")
		b.connect(t, m)
		require.NoError(t, b.Serve())
		b.startEngine(t)

		// WordPress's own cache grows unless it is flushed, as importers do.
		var early, late int
		_, err := fmt.Sscan(b.php(t, `define('WP_IMPORTING', true); wp_defer_term_counting(true); kses_remove_filters();
			for ($n = 1; $n <= %d; $n++) {
				$id = wp_insert_post(['post_title' => "Page $n", 'post_name' => "p$n", 'post_type' => 'page', 'post_status' => 'publish', 'guid' => "urn:$n"]);
				add_post_meta($id, '_thumbnail_id', 7);
				if (0 === $n %% 500) { wp_cache_flush(); }
				if (500 === $n) { echo memory_get_usage(), ' '; }
			}
			echo memory_get_usage();`, posts), &early, &late)
		require.NoError(t, err)
		t.Logf("%d bytes after 500 posts, %d after %d", early, late, posts)
		require.Less(t, late-early, 10*(posts-500), "bytes")

		rig.Eventually(t, "the outbox is empty", func() bool { return b.outbox(t, "TRUE") == 0 })
		require.Equal(t, posts, b.store.Int(t, "SELECT COUNT(*) FROM wp_webhook_events"))
		require.Equal(t, posts, b.store.Int(t, `SELECT COUNT(DISTINCT ordering_key) FROM wp_webhook_events
			WHERE type = 'post.published' AND payload LIKE '%"featured_media":7%'`))
	})
}
