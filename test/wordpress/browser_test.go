package wordpress

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// A browser is Chromium, logged in as the administrator. It saves its screens into the folder HQ_SCREENSHOTS, if set.
type browser struct {
	ctx   context.Context
	admin string
}

func (b *blog) openBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.WindowSize(1280, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(ctx))

	c := browser{ctx: ctx, admin: b.URL() + "/wp-admin/"}
	// The login page moves the focus after a moment, so typing could land in the wrong field.
	c.do(t, chromedp.Navigate(b.URL()+"/wp-login.php?redirect_to="+c.admin+"plugins.php"),
		chromedp.SetValue(chromedp.CSS("#user_login"), "admin"), chromedp.SetValue(chromedp.CSS("#user_pass"), wp.Password))
	c.follow(t, "#wp-submit")
	return c
}

func (c browser) do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, rig.Patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		c.shoot(t, "failure")
		t.Fatal(err)
	}
}

func (c browser) visit(t *testing.T, page string) {
	t.Helper()
	c.do(t, chromedp.Navigate(c.admin+page))
}

func (c browser) click(t *testing.T, selector string) {
	t.Helper()
	c.do(t, chromedp.Click(chromedp.CSS(selector)))
}

func (c browser) write(t *testing.T, selector, text string) {
	t.Helper()
	c.do(t, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// follow clicks, and waits for the next page.
func (c browser) follow(t *testing.T, selector string) {
	t.Helper()
	c.do(t, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
		return err
	}))
}

// await polls an expression until it gives some text.
func (c browser) await(t *testing.T, expression string) (text string) {
	t.Helper()
	c.do(t, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) (err error) {
		text, err = chromedp.Run(ctx, chromedp.Poll[string](expression, chromedp.WithPollingInterval(50*time.Millisecond), chromedp.WithPollingTimeout(rig.Patience)))
		return err
	}))
	return text
}

func (c browser) text(t *testing.T, selector string) string {
	t.Helper()
	return c.await(t, fmt.Sprintf("document.querySelector(%q)?.innerText", selector))
}

func (c browser) shoot(t *testing.T, name string) {
	if folder := os.Getenv("HQ_SCREENSHOTS"); folder != "" {
		ctx, cancel := context.WithTimeout(c.ctx, rig.Patience)
		defer cancel()
		picture, err := chromedp.Run(ctx, chromedp.FullScreenshot(100))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(folder, "wordpress-"+name+".png"), picture, 0o644))
	}
}

func TestFromTheZipToAFirstWebhookInChromium(t *testing.T) {
	t.Parallel()
	b := bareBlog(t, viaDatabase, "wp_")
	require.NoError(t, b.Serve())
	b.startEngine(t)
	c := b.openBrowser(t)

	c.visit(t, "plugin-install.php?tab=upload")
	c.do(t, chromedp.SetUploadFiles(chromedp.CSS("#pluginzip"), []string{core.Zip}))
	c.follow(t, "#install-plugin-submit:enabled")
	c.follow(t, `a.button-primary[href*="action=activate"]`)
	c.follow(t, `.row-actions a[href$="hookqueue-settings"]`)

	c.write(t, "#hookqueue-url", b.engineURL())
	c.write(t, "#hookqueue-token", rig.Token)
	c.follow(t, "#submit")
	require.Contains(t, c.text(t, ".hookqueue .notice"), "Connected to Hookqueue")
	c.shoot(t, "settings")

	c.visit(t, endpointsPage)
	c.write(t, "#hookqueue-url", b.receiver.URL+"/hooks")
	c.write(t, "#hookqueue-description", "The storefront")
	c.write(t, "#hookqueue-other", "post.*")
	c.follow(t, "#submit")
	b.secret = c.text(t, "#hookqueue-secret")
	c.shoot(t, "endpoints")

	c.visit(t, eventsPage)
	c.write(t, "#hookqueue-meta", "mood")
	c.follow(t, "#submit")
	c.shoot(t, "events")

	publishInTheBlockEditor(t, b, c, "Through the endpoint")
	c.visit(t, settingsPage)
	c.click(t, `input[value="shared"]`)
	c.follow(t, "#submit")
	id := publishInTheBlockEditor(t, b, c, "Through the database")

	c.visit(t, deliveriesPage)
	c.write(t, `input[name="search"]`, "the database")
	c.follow(t, "#hookqueue-search")
	require.Contains(t, c.text(t, "#hookqueue-deliveries"), fmt.Sprintf("Post %d: Through the database", id))
	require.NotContains(t, c.text(t, "#hookqueue-deliveries"), "Through the endpoint")

	editAndPreview(t, c)
	testAndRetry(t, b, c)
}

func editAndPreview(t *testing.T, c browser) {
	c.visit(t, endpointsPage)
	c.follow(t, `#hookqueue-endpoints a[href*="edit="]`)
	c.write(t, "#hookqueue-name", "Storefront")
	c.write(t, "#hookqueue-script", "function handler(webhook) {\n  webhook.headers['X-Title'] = webhook.payload.data.title;\n}")
	c.follow(t, `button[name="preview"]`)
	require.Contains(t, c.text(t, "#hookqueue-preview"), "X-Title: Through the database")
	c.shoot(t, "endpoint")
	c.follow(t, "#submit")
	require.Regexp(t, `(?s)Storefront.*with a script`, c.text(t, "#hookqueue-endpoints"))
}

// A meta box makes the editor save everything a second time.
func publishInTheBlockEditor(t *testing.T, b *blog, c browser, title string) (id int) {
	require.NoError(t, b.MustUse("box", `
		add_action('add_meta_boxes', fn() => add_meta_box('box', 'Box', fn() => print('<input name="box" value="1">'), 'post', 'side'));
		add_action('init', fn() => register_post_meta('post', 'mood', ['show_in_rest' => true, 'single' => true]));
		add_action('save_post_post', fn($id) => isset($_POST['box']) && add_action('shutdown', fn() => update_post_meta($id, 'box_saved', 1)));`))
	tag := b.create(t, "tags", rig.JSON{"name": title})

	c.visit(t, "post-new.php")
	_, err := fmt.Sscan(c.await(t, `document.querySelector('.editor-post-publish-button__button') && String(wp.data.select('core/editor').getCurrentPostId())`), &id)
	require.NoError(t, err)
	c.await(t, fmt.Sprintf(`(wp.data.dispatch('core/preferences').set('core/edit-post', 'welcomeGuide', false),
		wp.data.dispatch('core/editor').disablePublishSidebar(),
		wp.data.dispatch('core/editor').editPost({title: %q, tags: [%d], meta: {mood: 'glad'}}),
		wp.data.dispatch('core/block-editor').insertBlocks(wp.blocks.createBlock('core/paragraph', {content: 'Typed words'})), 'edited')`, title, tag))
	c.await(t, `!document.querySelector('.components-modal__screen-overlay') && 'uncovered'`)
	c.click(t, `.editor-post-publish-button[aria-disabled="false"]`)
	rig.Eventually(t, "the meta box is saved", func() bool {
		return b.store.Int(t, "SELECT COUNT(*) FROM wp_postmeta WHERE meta_key = 'box_saved' AND post_id = ?", id) == 1
	})
	c.await(t, `!wp.data.select('core/edit-post').isSavingMetaBoxes() && !wp.data.select('core/editor').isEditedPostDirty() && 'saved'`)

	got := b.expect(t, "post.published", id, rig.JSON{"title": title, "meta": rig.JSON{"mood": "glad"}})
	require.Contains(t, got.Data["content"], "Typed words")
	require.Contains(t, asJSON(t, got.Data["terms"]), strings.ToLower(strings.ReplaceAll(title, " ", "-")))
	return id
}

func testAndRetry(t *testing.T, b *blog, c browser) {
	b.receiver.Answer(func(w http.ResponseWriter, _ rig.Request) {
		http.Error(w, "Back in five minutes", http.StatusInternalServerError)
	})
	c.visit(t, endpointsPage)
	c.follow(t, `button[value="test"]`)
	var id int64
	_, err := fmt.Sscan(c.await(t, `new URLSearchParams(location.search).get('webhook')`), &id)
	require.NoError(t, err)
	b.engine.AwaitWebhook(t, id, "pending", 1)

	b.receiver.Answer(rig.Statuses(http.StatusOK))
	c.follow(t, ".hookqueue-toolbar a")
	require.Contains(t, c.text(t, "#hookqueue-attempts"), "Back in five minutes")
	c.follow(t, `button[value="retry"]`)
	b.engine.AwaitWebhook(t, id, "completed", 1)
	c.follow(t, ".hookqueue-toolbar a")
	require.Regexp(t, `(?s)HTTP 500.*HTTP 200`, c.text(t, "#hookqueue-attempts"))
	c.shoot(t, "delivery")

	c.visit(t, endpointsPage)
	c.follow(t, `button[value="pause"]`)
	require.Equal(t, "Paused", c.text(t, ".hookqueue-status"))
	b.publish(t, "While paused")
	b.store.AwaitCount(t, 1, "status = 'pending'")
	c.visit(t, deliveriesPage)
	c.shoot(t, "deliveries")
	c.visit(t, endpointsPage)
	c.follow(t, `button[value="resume"]`)
	b.store.AwaitCount(t, 4, "status = 'completed'")

	c.await(t, `(window.confirm = () => true, 'agreed')`)
	c.follow(t, `button[value="delete"]`)
	require.Contains(t, c.text(t, "#hookqueue-endpoints"), "There is no endpoint yet")
}
