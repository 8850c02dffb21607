package wordpress

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func postLife(t *testing.T, b *blog) {
	id := b.id(t, `wp_insert_post(wp_slash(['post_title' => 'Olá 🌎', 'post_name' => 'ola', 'post_content' => '100%% "a" \\ b', 'post_status' => 'publish',
		'meta_input' => ['price' => '9', 'cost' => 'not allowed']]))`)
	url := fmt.Sprintf("%s/?p=%d", b.URL(), id)
	b.expect(t, "post.published", id, rig.JSON{
		"post_type": "post", "title": "Olá 🌎", "content": `100% "a" \ b`, "url": url, "meta": rig.JSON{"price": "9"},
	})

	for _, step := range []struct {
		php, event string
		data       rig.JSON
	}{
		{`wp_update_post(['ID' => %d, 'post_title' => 'New'])`, "post.updated", rig.JSON{"title": "New", "changed": []string{"title"}}},
		{`update_post_meta(%d, 'price', '10')`, "post.updated", rig.JSON{"meta": rig.JSON{"price": "10"}, "changed": []string{"meta"}}},
		{`wp_set_post_tags(%d, 'alone')`, "post.updated", rig.JSON{"changed": []string{"terms"}}},
		{`wp_update_post(['ID' => %d, 'post_status' => 'draft'])`, "post.unpublished", rig.JSON{"status": "draft", "url": url, "content": nil}},
		{`wp_publish_post(%d)`, "post.published", rig.JSON{"status": "publish"}},
		{`wp_trash_post(%d)`, "post.trashed", rig.JSON{"status": "trash", "slug": "ola", "url": url}},
		{`wp_delete_post(%d, true)`, "post.deleted", rig.JSON{"status": "deleted", "slug": "ola", "title": "New"}},
	} {
		b.php(t, step.php+";", id)
		b.expect(t, step.event, id, step.data)
	}

	keys := b.store.Strings(t, "SELECT ordering_key FROM wp_webhook_events ORDER BY id DESC LIMIT 8")
	require.Contains(t, keys[0], fmt.Sprintf("post:%d:", id))
	require.Subset(t, keys[:1], keys, "the events of one post share an ordering key")
}

func postFromREST(t *testing.T, b *blog) {
	category := b.create(t, "categories", rig.JSON{"name": "R&D", "slug": "rd"})
	id := b.create(t, "posts", rig.JSON{"title": "Rest", "status": "publish", "categories": []int{category}, "meta": rig.JSON{"price": "5"}})
	got := b.expect(t, "post.published", id, rig.JSON{"meta": rig.JSON{"price": "5"}, "author": 1})
	require.JSONEq(t, fmt.Sprintf(`[{"id":%d,"slug":"rd","name":"R&D"}]`, category), asJSON(t, got.Data["terms"].(rig.JSON)["category"]))

	b.REST().Call(t, http.StatusOK, fmt.Sprint("POST /wp/v2/posts/", id), rig.JSON{"content": "More", "categories": []int{1}, "meta": rig.JSON{"price": "6"}})
	b.expect(t, "post.updated", id, rig.JSON{"changed": []string{"terms", "content", "meta"}})

	page := b.create(t, "pages", rig.JSON{"title": "About", "status": "publish"})
	b.expect(t, "post.published", page, rig.JSON{"post_type": "page"})
}

func scheduledPost(t *testing.T, b *blog) {
	id := b.create(t, "posts", rig.JSON{"title": "Later", "status": "future", "date": "2037-01-01T00:00:00"})
	require.Empty(t, b.news(t))

	b.php(t, `$wpdb->update($wpdb->posts, ['post_date' => '2020-01-01', 'post_date_gmt' => '2020-01-01'], ['ID' => %d]);
		clean_post_cache(%[1]d); _set_cron_array([]); wp_schedule_single_event(time() - 1, 'publish_future_post', [%[1]d]);`, id)
	rig.Client{URL: b.URL()}.Call(t, http.StatusOK, "GET /wp-cron.php", nil)
	b.receiver.Await(t, b.seen+1)
	b.expect(t, "post.published", id, rig.JSON{"title": "Later", "published_at": "2020-01-01T00:00:00Z"})
}

func silentSaves(t *testing.T, b *blog) {
	id := b.publish(t, "Still")
	b.news(t)

	b.REST().Call(t, http.StatusOK, fmt.Sprintf("POST /wp/v2/posts/%d/autosaves", id), rig.JSON{"content": "Half a thought"})
	b.REST().Call(t, http.StatusOK, fmt.Sprint("POST /wp/v2/posts/", id), rig.JSON{"title": "Still"})
	draft := b.create(t, "posts", rig.JSON{"title": "Draft"})
	b.php(t, `$wpdb->update($wpdb->posts, ['post_modified_gmt' => '2020-01-01'], ['ID' => %d]);
		wp_update_post(['ID' => %[1]d]);
		_wp_put_post_revision(get_post(%[1]d));
		update_post_meta(%[1]d, '_edit_lock', 'now');
		wp_update_post(['ID' => %d, 'post_title' => 'Still a draft']);
		wp_insert_post(['post_title' => 'Unchosen', 'post_type' => 'book', 'post_status' => 'publish']);`, id, draft)
	b.php(t, `wp_delete_post(%d, true);`, b.id(t, `wp_insert_post(['post_title' => 'Auto Draft', 'post_status' => 'auto-draft'])`))
	require.Empty(t, b.news(t))
}

func hiddenContent(t *testing.T, b *blog) {
	secret := rig.JSON{"content": "SECRET", "excerpt": "SECRET", "meta": rig.JSON{"price": "SECRET"}}
	hide := func(id int, more rig.JSON) {
		b.REST().Call(t, http.StatusOK, fmt.Sprint("POST /wp/v2/posts/", id), more)
		b.REST().Call(t, http.StatusOK, fmt.Sprint("POST /wp/v2/posts/", id), secret)
		b.php(t, `wp_insert_comment(['comment_post_ID' => %d, 'comment_content' => 'SECRET', 'comment_author' => 'SECRET']);
			wp_insert_attachment(['post_title' => 'SECRET', 'post_mime_type' => 'text/plain'], 'SECRET.txt', %[1]d);`, id)
		b.php(t, `wp_trash_post(%d);`, id)
		b.php(t, `wp_delete_post(%d, true);`, id)
	}
	hide(b.publish(t, "Protected"), rig.JSON{"password": "SECRET", "content": "SECRET"})
	hide(b.publish(t, "Withdrawn"), rig.JSON{"status": "private", "title": "SECRET", "slug": "SECRET", "content": "SECRET"})

	counts := map[string]int{}
	for _, got := range b.news(t) {
		require.NotRegexp(t, "(?i)secret", got.raw)
		counts[got.Type]++
	}
	require.Equal(t, map[string]int{
		"post.published": 2, "post.updated": 2, "post.unpublished": 1, "post.trashed": 2, "post.deleted": 2,
		"comment.created": 2, "comment.deleted": 2, "media.uploaded": 2,
	}, counts)
}

func dyingRequest(t *testing.T, b *blog) {
	out, err := b.PHP(`echo wp_insert_post(['post_title' => 'Last words', 'post_status' => 'publish']);
		ini_set('log_errors', '0'); add_filter('wp_die_handler', fn() => '__return_null'); no_such_function();`)
	require.Error(t, err)
	var id int
	_, err = fmt.Sscan(out, &id)
	require.NoError(t, err)
	b.expect(t, "post.published", id, nil)
}
