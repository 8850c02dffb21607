package wordpress

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// The cases share a site, which takes longer to make than they take to run.
func TestBuiltInEvents(t *testing.T) {
	inBothModes(t, func(t *testing.T, m mode) {
		b := newBlog(t, m)
		require.NoError(t, b.MustUse("meta", `
			add_filter('hookqueue_post_meta_keys', fn($keys) => [...$keys, 'price']);
			add_action('init', fn() => register_post_meta('post', 'price', ['show_in_rest' => true, 'single' => true]));
			add_action('init', fn() => register_post_type('book', ['public' => true]));`))

		for _, c := range []struct {
			name string
			test func(*testing.T, *blog)
		}{
			{"a post's life in PHP", postLife},
			{"terms and meta from REST are in the one event", postFromREST},
			{"a scheduled post is published when its time comes", scheduledPost},
			{"drafts, autosaves, revisions and no-op saves are silent", silentSaves},
			{"private and protected content stays home", hiddenContent},
			{"a request that dies still publishes", dyingRequest},
			{"users", users},
			{"comments", comments},
			{"media", media},
			{"filters", filters},
		} {
			t.Run(c.name, func(t *testing.T) {
				b.news(t)
				c.test(t, b)
			})
		}
	})
}

func users(t *testing.T, b *blog) {
	id := b.create(t, "users", rig.JSON{"username": "ana", "email": "ana@example.test", "password": "plain-secret", "roles": []string{"editor"}})
	created := b.expect(t, "user.created", id, nil)
	require.NotEmpty(t, created.Data["registered_at"])
	delete(created.Data, "registered_at")
	require.JSONEq(t, fmt.Sprintf(`{"object":"user","id":%d,"login":"ana","email":"ana@example.test","display_name":"ana",
		"first_name":"","last_name":"","url":"","roles":["editor"]}`, id), asJSON(t, created.Data))

	b.php(t, `get_password_reset_key(get_userdata(%d)); wp_update_user(['ID' => %[1]d, 'user_pass' => 'other-secret']);`, id)
	require.Empty(t, b.news(t))

	b.php(t, `wp_update_user(['ID' => %d, 'user_email' => 'new@example.test', 'first_name' => 'Ana']);`, id)
	b.expect(t, "user.updated", id, rig.JSON{"email": "new@example.test", "changed": []string{"email", "first_name"}})

	b.php(t, `get_userdata(%d)->set_role('author');`, id)
	b.expect(t, "user.updated", id, rig.JSON{"roles": []string{"author"}, "changed": []string{"roles"}})

	b.REST().Call(t, http.StatusOK, fmt.Sprintf("DELETE /wp/v2/users/%d&force=true&reassign=1", id), nil)
	b.expect(t, "user.deleted", id, rig.JSON{"login": "ana", "roles": []string{"author"}})
}

func comments(t *testing.T, b *blog) {
	post := b.publish(t, "Discussed")
	b.news(t)

	id := b.create(t, "comments", rig.JSON{"post": post, "content": "First", "status": "hold", "author_name": "Bia", "author_email": "bia@example.test", "author_ip": "127.0.0.9"})
	created := b.expect(t, "comment.created", id, rig.JSON{"post_id": post, "content": "First", "status": "pending", "author_name": "Bia"})
	require.NotContains(t, created.raw, "bia@example.test")
	require.NotContains(t, created.raw, "127.0.0.9")

	b.php(t, `wp_set_comment_status(%d, 'approve');`, id)
	b.expect(t, "comment.updated", id, rig.JSON{"status": "approved", "changed": []string{"status"}})

	b.php(t, `wp_update_comment(['comment_ID' => %d, 'comment_content' => 'Second']);`, id)
	b.expect(t, "comment.updated", id, rig.JSON{"content": "Second", "changed": []string{"content"}})

	b.php(t, `wp_update_comment(['comment_ID' => %d, 'comment_content' => 'Second']);
		wp_insert_comment(['comment_post_ID' => %d, 'comment_content' => 'Pills', 'comment_approved' => 'spam']);
		wp_insert_comment(['comment_post_ID' => %[2]d, 'comment_content' => 'Internal', 'comment_type' => 'order_note']);
		wp_spam_comment(wp_insert_comment(['comment_post_ID' => %[2]d, 'comment_content' => 'Caught at once']));`, id, post)
	require.Empty(t, b.news(t))

	b.php(t, `wp_trash_comment(%d);`, id)
	b.expect(t, "comment.deleted", id, rig.JSON{"post_id": post, "content": nil})
	b.php(t, `foreach (get_comments(['status' => ['spam', 'trash']]) as $comment) { wp_delete_comment($comment, true); }`)
	require.Empty(t, b.news(t))
}

func media(t *testing.T, b *blog) {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 400, 300))))
	upload := b.REST()
	upload.Header.Set("Content-Type", "image/png")
	upload.Header.Set("Content-Disposition", "attachment; filename=dark.png")
	id := rig.Decode[struct{ ID int }](t, upload.Call(t, http.StatusCreated, "POST /wp/v2/media&alt_text=Night", picture.String())).ID

	uploaded := b.expect(t, "media.uploaded", id, rig.JSON{"mime_type": "image/png", "width": 400, "alt": "Night"})
	require.Regexp(t, `/dark-150x150\.png$`, uploaded.Data["sizes"].(rig.JSON)["thumbnail"])

	b.php(t, `wp_delete_attachment(%d, true);`, id)
	b.expect(t, "media.deleted", id, rig.JSON{"url": uploaded.Data["url"]})
}

func filters(t *testing.T, b *blog) {
	id := b.id(t, `(function () {
		add_filter('hookqueue_silence', '__return_true');
		wp_insert_post(['post_title' => 'Imported', 'post_status' => 'publish']);
		remove_filter('hookqueue_silence', '__return_true');

		add_filter('hookqueue_should_publish', fn($yes, $type, $payload) => 'Dropped' !== $payload['data']['title'], 10, 3);
		wp_insert_post(['post_title' => 'Dropped', 'post_status' => 'publish']);

		add_filter('hookqueue_payload', function ($payload, $type) { $payload['data']['added'] = $type; return $payload; }, 10, 2);
		return wp_insert_post(['post_title' => 'Kept', 'post_status' => 'publish']);
	})()`)
	got := b.expect(t, "post.published", id, rig.JSON{"added": "post.published"})

	require.Equal(t, b.URL(), got.Site)
	stamp, err := time.Parse(time.RFC3339, got.Timestamp)
	require.NoError(t, err)
	require.WithinDuration(t, time.Now(), stamp, 10*time.Minute)
}
