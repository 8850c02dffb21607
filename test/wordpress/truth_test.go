package wordpress

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

var tagged = flag.Int("tagged", 400, "how many posts the renamed term has")

// helpedBlog has the functions of testdata/helpers.php, and URLs that depend on as much as they can.
func helpedBlog(t *testing.T, m mode) *blog {
	b := newBlog(t, m)
	b.include(t, "helpers")
	b.php(t, `$wp_rewrite->set_permalink_structure('/%%author%%/%%category%%/%%postname%%/');`)
	return b
}

func TestEventsAgreeWithTheDatabase(t *testing.T) {
	t.Parallel()
	b := helpedBlog(t, viaEndpoint)
	for _, c := range []struct {
		name string
		test func(*testing.T, *blog)
	}{
		{"when requests overlap", overlappingRequests},
		{"when a transaction is rolled back", rollbacks},
		{"when a request ends inside a transaction", abandonedTransaction},
		{"by every route of core", routes},
		{"in what they say", wording},
		{"when the database fails", failingDatabase},
		{"when a post cannot be read", unreadablePosts},
		{"when an image comes in several requests", uploadInParts},
		{"when a term of many posts is renamed", renamedTerm},
		{"when a term of many posts is deleted", deletedTerm},
		{"and actions become events", triggers},
	} {
		t.Run(c.name, func(t *testing.T) {
			b.news(t)
			c.test(t, b)
		})
	}
}

// story gives the new events by title, each as its verb and the named fields.
func (b *blog) story(t *testing.T, fields ...string) map[string][]string {
	t.Helper()
	story := map[string][]string{}
	for _, e := range b.news(t) {
		if verb, isPost := strings.CutPrefix(e.Type, "post."); isPost {
			for _, field := range fields {
				if value := e.Data[field]; value != nil {
					verb += " " + strings.TrimPrefix(fmt.Sprint(value), b.URL())
				}
			}
			title := fmt.Sprint(e.Data["title"])
			story[title] = append(story[title], verb)
		}
	}
	return story
}

func overlappingRequests(t *testing.T, b *blog) {
	b.php(t, `[$early, $late, $undone] = quietly(fn() => [publish('Early'), publish('Late'), publish('Undone', ['post_content' => 'one'])]);
		edit($early, ['post_content' => 'mine']);
		edit_elsewhere($early, ['status' => 'draft']);
		hookqueue_flush();

		edit($late, ['post_content' => 'mine']);
		add_filter('hookqueue_payload', $between = function ($payload) use ($late, &$between) {
			remove_filter('hookqueue_payload', $between);
			edit_elsewhere($late, ['status' => 'draft']);
			return $payload;
		});
		hookqueue_flush();

		edit($undone, ['post_content' => 'one']);
		edit_elsewhere($undone, ['content' => 'two']);
		edit($undone, ['post_content' => 'one']);`)
	require.Equal(t, map[string][]string{
		"Early":  {"unpublished", "unpublished"},
		"Late":   {"unpublished", "updated mine [content]", "unpublished"},
		"Undone": {"updated two [content]", "updated one [content]"},
	}, b.story(t, "content", "changed"))
}

func rollbacks(t *testing.T, b *blog) {
	b.php(t, `[$edited, $before, $kept] = quietly(fn() => [publish('Edited'), publish('Before'), publish('Kept')]);
		$tag = quietly(fn() => wp_set_post_tags($edited, 'stays')[0]);
		$wpdb->query('START TRANSACTION');
		publish('Inserted');
		edit($edited, ['post_content' => 'never']);
		wp_update_term($tag, 'post_tag', ['name' => 'never']);
		wp_create_user('never', 'x');
		$wpdb->query('ROLLBACK');
		hookqueue_flush();

		edit($before, ['post_content' => 'true']);
		$wpdb->query('BEGIN');
		edit($kept, ['post_content' => 'true']);
		$wpdb->query('SAVEPOINT item');
		publish('Flushed');
		hookqueue_flush();
		$wpdb->query('ROLLBACK TO SAVEPOINT item');
		$wpdb->query('COMMIT');`)
	require.Equal(t, map[string][]string{"Before": {"updated true"}, "Kept": {"updated true"}}, b.story(t, "content"))
	require.Zero(t, b.store.Int(t, "SELECT COUNT(*) FROM wp_webhook_events WHERE payload LIKE '%never%'"))
}

func abandonedTransaction(t *testing.T, b *blog) {
	require.NoError(t, b.MustUse("abandon", `isset($_GET['abandon']) && add_action('wp_loaded', function () {
		publish('Committed');
		$GLOBALS['wpdb']->query('SET autocommit = 0');
		publish('Abandoned');
		hookqueue_publish('post.published', ['data' => ['title' => 'Abandoned too']]);
		exit;
	});`))
	rig.Client{URL: b.URL()}.Call(t, http.StatusOK, "GET /index.php?abandon", nil)
	b.receiver.Await(t, b.seen+1)
	require.Equal(t, map[string][]string{"Committed": {"published"}}, b.story(t))
}

func routes(t *testing.T, b *blog) {
	b.php(t, `require_once ABSPATH . 'wp-admin/includes/user.php';
		$page = fn($title, $parent = 0) => publish($title, ['post_type' => 'page', 'post_parent' => $parent]);
		$category = fn($name, $parent = 0) => wp_insert_term($name, 'category', ['parent' => $parent])['term_id'];
		$changes = quietly(function () use ($page, $category) {
			$suspended = publish('Suspended');
			$page('Grandchild', $page('Child', $renamed = $page('Renamed')));
			$page('Below', $page('Orphan', $deleted = $page('Deleted')));
			publish('Reassigned', ['post_author' => $leaver = wp_create_user('leaver', 'x')]);
			publish('Signed', ['post_author' => $signer = wp_create_user('signer', 'x')]);
			publish('Tagged', ['tags_input' => 'old']);
			publish('Untagged', ['tags_input' => 'gone']);
			publish('Filed', ['post_category' => [$category('inner', $outer = $category('outer'))]]);
			publish('Refiled', ['post_category' => [$category('low', $high = $category('high'))]]);
			publish('Pictured', ['meta_input' => ['_thumbnail_id' => $picture = wp_insert_attachment(['post_mime_type' => 'image/png'])]]);
			$page('Stepchild', publish('Step', ['post_type' => 'unchosen', 'post_parent' => $plain = publish('Plain')]));
			$retyped = publish('Retyped');
			return [
				function () use ($suspended) {
					wp_suspend_cache_invalidation(true);
					edit($suspended, ['post_content' => 'new']);
					wp_suspend_cache_invalidation(false);
				},
				fn() => edit($renamed, ['post_name' => 'new']),
				fn() => edit($plain, ['post_name' => 'new']),
				fn() => wp_delete_post($deleted, true),
				fn() => wp_delete_user($leaver, 1),
				fn() => wp_update_user(['ID' => $signer, 'user_nicename' => 'pen']),
				fn() => wp_update_term((int) term_exists('old'), 'post_tag', ['name' => 'new']),
				fn() => wp_delete_term((int) term_exists('gone'), 'post_tag'),
				fn() => wp_update_term($outer, 'category', ['slug' => 'new']),
				fn() => wp_delete_term($high, 'category'),
				fn() => wp_delete_attachment($picture, true),
				fn() => set_post_type($retyped, 'page'),
			];
		});
		array_map('call_user_func', $changes);`)
	require.Equal(t, map[string][]string{
		"Suspended":  {"updated [content]"},
		"Renamed":    {"updated [slug url] /renamed/"},
		"Child":      {"updated [url] /renamed/child/"},
		"Grandchild": {"updated [url] /renamed/child/grandchild/"},
		"Plain":      {"updated [slug url] /admin/uncategorized/plain/"},
		"Stepchild":  {"updated [url] /plain/step/stepchild/"},
		"Deleted":    {"deleted"},
		"Orphan":     {"updated [parent url] /deleted/orphan/"},
		"Below":      {"updated [url] /deleted/orphan/below/"},
		"Reassigned": {"updated [author url] /leaver/uncategorized/reassigned/"},
		"Signed":     {"updated [url] /signer/uncategorized/signed/"},
		"Tagged":     {"updated [terms]"},
		"Untagged":   {"updated [terms]"},
		"Filed":      {"updated [url] /admin/outer/inner/filed/"},
		"Refiled":    {"updated [url] /admin/high/low/refiled/"},
		"Pictured":   {"updated [featured_media]"},
		"Retyped":    {"updated [post_type url terms] /admin/uncategorized/retyped/"},
	}, b.story(t, "changed", "previous_url"))

	// One statement changes all 25, which are too many to read while the request waits.
	b.php(t, `require_once ABSPATH . 'wp-admin/includes/user.php';
		[$parent, $leaver] = quietly(function () {
			$many = ['post_type' => 'page', 'meta_input' => ['price' => 1], 'post_author' => wp_create_user('many', 'x')];
			$many['post_parent'] = publish('Top', ['post_type' => 'page']);
			array_map(fn($n) => publish("P$n", $many), range(1, 25));
			return [$many['post_parent'], $many['post_author']];
		});
		wp_delete_user($leaver, 1); delete_post_meta_by_key('price'); wp_delete_post($parent, true);`)
	want := map[string][]string{"Top": {"deleted"}}
	for n := 1; n <= 25; n++ {
		want[fmt.Sprint("P", n)] = []string{fmt.Sprintf("updated [author parent url meta] /top/p%d/", n)}
	}
	require.Equal(t, want, b.story(t, "changed", "previous_url"))
}

func wording(t *testing.T, b *blog) {
	author := b.id(t, `wp_insert_user(['user_login' => 'cook', 'user_pass' => 'x', 'role' => 'author',
		'display_name' => 'Tom & Ana', 'last_name' => 'A & B', 'user_url' => 'http://example.test/?a=1&copy=2'])`)
	b.expect(t, "user.created", author, rig.JSON{"display_name": "Tom & Ana", "last_name": "A & B", "url": "http://example.test/?a=1&copy=2"})

	b.php(t, `wp_set_current_user(%d);
		[$archived, $back, $holder] = quietly(fn() => [publish('Archived'), publish('Back'), publish('Holder')]);
		publish('Salt & pepper, 1 < 2');
		edit($archived, ['post_status' => 'archived']);
		edit($back, ['post_status' => 'draft']);
		edit($back, ['post_status' => 'publish']);
		$loop = (object) ['n' => INF];
		$loop->self = $loop;
		$wpdb->insert($wpdb->postmeta, ['post_id' => $holder, 'meta_key' => 'price', 'meta_value' => serialize([get_post(1), ['by' => get_userdata(1)], $loop])]);
		kses_remove_filters();
		publish("x' WHERE ID = 1 AND \\' where");`, author)
	require.Equal(t, map[string][]string{
		"Salt & pepper, 1 < 2":        {"published publish"},
		"Archived":                    {"updated archived"},
		"Holder":                      {"updated publish map[price:[1 map[by:1] map[n:<nil> self:<nil>]]]"},
		"x' WHERE ID = 1 AND ' where": {"published publish"},
	}, b.story(t, "status", "meta"))
}

func failingDatabase(t *testing.T, b *blog) {
	b.php(t, `$refused = quietly(fn() => publish('Refused'));
		failing('/^(UPDATE|INSERT INTO|DELETE FROM) .wp_posts/', function () use ($refused) {
			edit($refused, ['post_content' => 'never']);
			publish('Never');
		});`)
	require.Empty(t, b.news(t))

	// wpdb would refuse this text if it checked it against the table, whose character sets are now mixed.
	got := b.php(t, `$id = quietly(fn() => publish('Mixed'));
		$wpdb->query('ALTER TABLE wp_posts ADD legacy VARCHAR(9) CHARACTER SET latin1, ADD older VARCHAR(9) CHARACTER SET cp1251');
		$db = new wpdb(DB_USER, DB_PASSWORD, DB_NAME, DB_HOST);
		$db->set_prefix('wp_');
		$GLOBALS['wpdb'] = $db;
		echo $db->update('wp_posts', ['post_content' => 'ação 🌎'], ['ID' => $id]);
		$db->query('ALTER TABLE wp_posts DROP legacy, DROP older');`)
	require.Equal(t, "1", got, "the plugin's reads leave the waiting statement as it was")
	require.Equal(t, map[string][]string{"Mixed": {"updated ação 🌎"}}, b.story(t, "content"))
}

func unreadablePosts(t *testing.T, b *blog) {
	// The relay runs in this process, so it meets the same faults.
	complaints := b.php(t, `relay_here();
		ini_set('error_log', $log = WP_CONTENT_DIR . '/expected.log');
		[$after, $before, $linked, $wrapped, $swept] = quietly(fn() => [publish('After'), publish('Before'), publish('Linked'), publish('Wrapped'),
			publish('Swept', ['tags_input' => 'dusty'])]);
		edit($after, ['post_content' => 'new']);
		failing('/^SELECT \* FROM wp_posts/', 'hookqueue_flush');
		failing('/^SELECT \* FROM wp_posts WHERE ID IN/', fn() => edit($before, ['post_status' => 'draft']));

		add_filter('post_link', fn($url, $post) => in_array($post->ID, [$linked, $swept]) ? break_down() : $url, 10, 2);
		add_filter('hookqueue_payload', fn($payload) => 'Wrapped' === $payload['data']['title'] ? break_down() : $payload);
		$wpdb->update($wpdb->posts, ['post_content' => 'new'], ['ID' => $linked]);
		edit($wrapped, ['post_content' => 'new']);
		wp_update_term((int) term_exists('dusty'), 'post_tag', ['name' => 'clean']);
		publish('Sound');
		hookqueue_flush();
		readfile($log);`)
	require.Contains(t, complaints, "no_such_column")
	require.Contains(t, complaints, "a broken filter")
	require.Zero(t, b.outbox(t, "TRUE"), "what fails holds nothing up")
	require.NotEqual(t, "0", b.php(t, `echo $wpdb->query('UPDATE wp_hookqueue_sweeps SET due = 0');`), "rows that wait for a later try")

	b.runCron(t)
	require.Equal(t, map[string][]string{
		"After": {"updated new"}, "Before": {"unpublished"}, "Linked": {"updated new"}, "Wrapped": {"updated new"},
		"Swept": {"updated "}, "Sound": {"published "},
	}, b.story(t, "content"))
}

func deletedTerm(t *testing.T, b *blog) {
	const posts = 60
	ours := b.php(t, `$doomed = quietly(function () {
			[$doomed, $other] = array_map(fn($name) => wp_insert_term($name, 'category')['term_id'], ['doomed', 'other']);
			array_map(fn($n) => publish("D$n", ['post_category' => $n > 1 ? [$doomed] : [$doomed, $other]]), range(1, %d));
			return $doomed;
		});
		$ours = 0;
		add_filter('query', function ($sql) use (&$ours) { $ours += Hookqueue\Own_Work::is_running(); return $sql; });
		wp_delete_term($doomed, 'category');
		do_action('shutdown');
		echo $ours;`, posts)
	require.Len(t, ours, 1, "the plugin made %s queries in the request", ours)

	want := map[string][]string{}
	for n := 1; n <= posts; n++ {
		want[fmt.Sprint("D", n)] = []string{fmt.Sprintf("updated [url terms] /admin/doomed/d%d/", n)}
	}
	require.Equal(t, want, b.story(t, "changed", "previous_url"))
}

func renamedTerm(t *testing.T, b *blog) {
	posts := *tagged
	tag, err := b.TagMany("crowded", posts, strings.Repeat("Some words. ", 100))
	require.NoError(t, err)

	var queries, early, late int
	_, err = fmt.Sscan(b.php(t, `relay_here();
		$wpdb->num_queries = 0;
		wp_update_term(%d, 'post_tag', ['name' => 'Renamed']);
		do_action('shutdown');
		echo $wpdb->num_queries;

		$seen = 0;
		add_filter('hookqueue_payload', function ($payload) use (&$seen) {
			if (in_array(++$seen, [101, %d - 49])) { echo ' ', memory_get_usage(); }
			return $payload;
		});
		while ($wpdb->get_var('SELECT id FROM wp_hookqueue_sweeps')) { hookqueue_flush(); }`, tag, posts), &queries, &early, &late)
	require.NoError(t, err)
	t.Logf("%d queries in the request; %d bytes at the 101st event, %d near the last of %d", queries, early, late, posts)
	require.Less(t, queries, 30)
	require.Less(t, late-early, 50_000, "bytes")

	events, ids := b.news(t), map[any]bool{}
	for _, e := range events {
		require.Contains(t, e.raw, `"name":"Renamed"`)
		require.Equal(t, []any{"terms"}, e.Data["changed"])
		ids[e.Data["id"]] = true
	}
	require.Len(t, events, posts)
	require.Len(t, ids, posts)
}
