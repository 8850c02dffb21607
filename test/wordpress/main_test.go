// Package wordpress drives the plugin in real WordPress sites against the built engine.
package wordpress

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

var core *wp.Core

func TestMain(m *testing.M) {
	mysql, err := rig.StartMariaDB("--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0", "--max-connections=500")
	if err != nil {
		log.Fatal(err)
	}
	if core, err = wp.NewCore(mysql); err != nil {
		mysql.Close()
		log.Fatal(err)
	}
	defer mysql.Close()
	defer core.Close()
	m.Run()
}

// A mode is a way of handing events over.
type mode string

const (
	viaEndpoint mode = "endpoint"
	viaDatabase mode = "shared"
)

func inBothModes(t *testing.T, test func(*testing.T, mode)) {
	t.Parallel()
	for _, m := range []mode{viaEndpoint, viaDatabase} {
		t.Run(string(m), func(t *testing.T) {
			t.Parallel()
			test(t, m)
		})
	}
}

// A blog is a WordPress site, an engine, and a receiver.
type blog struct {
	*wp.Site
	db       *sql.DB
	prefix   string
	store    *rig.Site
	engine   *rig.Engine
	receiver *rig.Receiver
	secret   string
	seen     int
	proxyURL string
}

// bareBlog has no plugin, no web server and no running engine yet. Through the endpoint, the engine has a store of its own.
func bareBlog(t *testing.T, m mode, prefix string, more ...wp.Constants) *blog {
	t.Helper()
	return bareBlogOn(t, core, m, prefix, more...)
}

func bareBlogOn(t *testing.T, core *wp.Core, m mode, prefix string, more ...wp.Constants) *blog {
	t.Helper()
	b := &blog{prefix: prefix, receiver: rig.NewReceiver(t)}
	settings := rig.Settings{"LISTEN": rig.FreeAddr(), "TABLE_PREFIX": prefix}
	b.store = rig.NewSite(t, rig.Stack{MySQL: core.MySQL}, settings)
	b.db = b.store.DB
	constants := wp.Constants{"HQ_PREFIX": prefix}
	for _, added := range more {
		maps.Copy(constants, added)
	}
	var err error
	b.Site, err = core.Install(b.store.Database, constants)
	require.NoError(t, err)
	if m == viaEndpoint {
		b.store = rig.NewSite(t, rig.Stack{}, settings)
	}
	if os.Getenv("HQ_ENGINE_HTTPS") != "" {
		b.behindHTTPS(t)
	}
	t.Cleanup(func() {
		b.Stop()
		ours := regexp.MustCompile(`(?im)^.*(hookqueue|PHP Fatal).*$`).FindAllString(b.Log(), 20)
		require.Empty(t, ours, "PHP complained")
	})
	return b
}

// newBlog is ready for use, with the receiver subscribed to every event.
func newBlog(t *testing.T, m mode) *blog {
	t.Helper()
	return servedBlog(t, m, (*wp.Site).Serve)
}

func servedBlog(t *testing.T, m mode, serve func(*wp.Site) error) *blog {
	t.Helper()
	b := bareBlog(t, m, "wp_")
	b.connect(t, m)
	require.NoError(t, serve(b.Site))
	b.startEngine(t)
	b.subscribe(t)
	return b
}

// engineURL is the engine as the site reaches it.
func (b *blog) engineURL() string { return cmp.Or(b.proxyURL, "http://"+b.store.Settings["LISTEN"]) }

func (b *blog) connect(t *testing.T, m mode) {
	t.Helper()
	require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": b.engineURL(), "HOOKQUEUE_TOKEN": rig.Token, "HOOKQUEUE_SHARED_DATABASE": m == viaDatabase}))
	require.NoError(t, b.Activate())
}

func (b *blog) startEngine(t *testing.T) {
	t.Helper()
	b.engine = b.store.Start(t, "serve")
}

func (b *blog) subscribe(t *testing.T) {
	t.Helper()
	answer := b.engine.Call(t, http.StatusCreated, "POST /v1/endpoints", rig.JSON{"url": b.receiver.URL})
	b.secret = rig.Decode[struct{ Secret string }](t, answer).Secret
}

// include makes every request load that file of testdata.
func (b *blog) include(t *testing.T, name string) {
	t.Helper()
	code, err := os.ReadFile("testdata/" + name + ".php")
	require.NoError(t, err)
	require.NoError(t, b.MustUse(name, strings.TrimPrefix(string(code), "<?php")))
}

func (b *blog) php(t *testing.T, format string, args ...any) string {
	t.Helper()
	out, err := b.PHP(fmt.Sprintf(format, args...))
	require.NoError(t, err)
	return out
}

// id runs a PHP expression that gives an id.
func (b *blog) id(t *testing.T, format string, args ...any) int {
	t.Helper()
	id, err := strconv.Atoi(b.php(t, "echo "+format+";", args...))
	require.NoError(t, err)
	require.Positive(t, id)
	return id
}

// create posts to the REST API, and gives the new id.
func (b *blog) create(t *testing.T, collection string, body rig.JSON) int {
	t.Helper()
	return rig.Decode[struct{ ID int }](t, b.REST().Call(t, http.StatusCreated, "POST /wp/v2/"+collection, body)).ID
}

func (b *blog) publish(t *testing.T, title string) int {
	t.Helper()
	return b.create(t, "posts", rig.JSON{"title": title, "status": "publish"})
}

// runCron makes the plugin's task due, drops WordPress's own, and lets wp-cron.php run.
func (b *blog) runCron(t *testing.T) {
	t.Helper()
	b.php(t, `foreach (_get_cron_array() as $time => $hooks) {
		if (isset($hooks['hookqueue_relay'])) { _set_cron_array([time() - 1 => ['hookqueue_relay' => $hooks['hookqueue_relay']]]); }
	}
	delete_transient('doing_cron');`)
	rig.Client{URL: b.URL()}.Call(t, http.StatusOK, "GET /wp-cron.php", nil)
}

func (b *blog) outbox(t *testing.T, condition string) (rows int) {
	t.Helper()
	require.NoError(t, b.db.QueryRow("SELECT COUNT(*) FROM "+b.prefix+"hookqueue_outbox WHERE "+condition).Scan(&rows))
	return rows
}

// awaitRelay looks at the sweeps first, since they fill the outbox.
func (b *blog) awaitRelay(t *testing.T) {
	t.Helper()
	rig.Eventually(t, "the sweeps are done and the outbox is empty", func() bool {
		var sweeps int
		require.NoError(t, b.db.QueryRow("SELECT COUNT(*) FROM "+b.prefix+"hookqueue_sweeps").Scan(&sweeps))
		return sweeps == 0 && b.outbox(t, "refused = 0") == 0
	})
}

// An event is the payload of a built-in event.
type event struct {
	Type, Timestamp, Site string
	Data                  rig.JSON
	raw                   string
}

// news waits until all that was published has arrived, and gives what it has not given before.
// So an empty result proves that nothing was published.
func (b *blog) news(t *testing.T) []event {
	t.Helper()
	b.awaitRelay(t)
	published := b.store.Int(t, "SELECT COUNT(*) FROM "+b.prefix+"webhook_events")
	requests := b.receiver.Await(t, published)
	require.Len(t, requests, published)

	var events []event
	for _, request := range requests[b.seen:] {
		require.NoError(t, request.Verify(b.secret))
		e := event{raw: request.Payload}
		require.NoError(t, json.Unmarshal([]byte(request.Payload), &e))
		events = append(events, e)
	}
	b.seen = published
	return events
}

// expect requires exactly one new event, of that type, about that id, and with at least the given data.
func (b *blog) expect(t *testing.T, eventType string, id int, data rig.JSON) event {
	t.Helper()
	events := b.news(t)
	require.Len(t, events, 1)
	got := events[0]
	require.Equal(t, eventType, got.Type, got.raw)
	require.EqualValues(t, id, got.Data["id"], got.raw)
	for name, want := range data {
		require.Contains(t, got.Data, name)
		require.JSONEq(t, asJSON(t, want), asJSON(t, got.Data[name]), "data.%s of %s", name, got.raw)
	}
	return got
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
