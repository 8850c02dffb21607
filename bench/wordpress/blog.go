package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

var paragraphs = strings.Repeat("<!-- wp:paragraph --><p>"+strings.Repeat("Some words. ", 30)+"</p><!-- /wp:paragraph -->\n", 10)

// A blog is a site, its engine, and a receiver that reports each arrival.
type blog struct {
	site     *wp.Site
	engine   *rig.Engine
	receiver *httptest.Server
	arrivals chan time.Time
	dataDir  string
	posts    int
}

// Timings are kept by whether the plugin was loaded.
type timings struct {
	publish, edit map[bool][]time.Duration
	arrival       []time.Duration
}

func (b *blog) open(core *wp.Core, s setup) (err error) {
	if b.dataDir, err = os.MkdirTemp("", "hq-bench-"); err != nil {
		return err
	}
	settings, database, err := rig.Stack{MySQL: core.MySQL}.Settings(b.dataDir)
	if err != nil {
		return err
	}
	if b.engine, err = rig.SpawnEngine("serve", settings); err != nil {
		return err
	}
	constants := wp.Constants{"HOOKQUEUE_URL": b.engine.URL, "HOOKQUEUE_TOKEN": rig.Token, "HOOKQUEUE_SHARED_DATABASE": s.shared}
	if b.site, err = core.Install(database, constants); err != nil {
		return err
	}
	const toggle = `isset($_SERVER['HTTP_X_WITHOUT']) &&
		add_filter('option_active_plugins', fn($plugins) => array_diff($plugins, ['hookqueue/hookqueue.php']));`
	if err := errors.Join(b.site.Activate(), b.site.MustUse("toggle", toggle), s.serve(b.site), b.engine.AwaitReady()); err != nil {
		return err
	}

	b.arrivals = make(chan time.Time, 16)
	b.receiver = httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { b.arrivals <- time.Now() }))
	_, err = post(b.engine.Client, "/v1/endpoints", rig.JSON{"url": b.receiver.URL})
	return err
}

func (b *blog) close() {
	if b.site != nil {
		b.site.Stop()
	}
	if b.engine != nil {
		b.engine.Kill()
	}
	if b.receiver != nil {
		b.receiver.Close()
	}
	_ = os.RemoveAll(b.dataDir)
}

// measure takes the sides in turn, and swaps their order each time.
func (b *blog) measure(posts int, delivered bool) (timings, error) {
	got := timings{publish: map[bool][]time.Duration{}, edit: map[bool][]time.Duration{}}
	for n := range posts {
		for _, with := range []bool{n%2 == 0, n%2 == 1} {
			b.posts++
			path, body := "/wp/v2/posts", rig.JSON{"title": fmt.Sprint("Post ", b.posts), "content": paragraphs, "status": "publish"}
			for _, times := range []map[bool][]time.Duration{got.publish, got.edit} {
				start := time.Now()
				id, err := b.save(path, body, with)
				if err != nil {
					return got, err
				}
				times[with] = append(times[with], time.Since(start))
				if with && delivered {
					if err := b.awaitArrival(start, &got); err != nil {
						return got, err
					}
				}
				// Were the next save to start at once, work left over from this one would be charged to it.
				time.Sleep(pause)
				path, body = fmt.Sprint("/wp/v2/posts/", id), rig.JSON{"content": paragraphs + "<p>More.</p>"}
			}
		}
	}
	return got, nil
}

const pause = 10 * time.Millisecond

func (b *blog) save(path string, body rig.JSON, withPlugin bool) (int, error) {
	client := b.site.REST()
	if !withPlugin {
		client.Header.Set("X-Without", "1")
	}
	return post(client, path, body)
}

func (b *blog) awaitArrival(start time.Time, got *timings) error {
	select {
	case at := <-b.arrivals:
		got.arrival = append(got.arrival, at.Sub(start))
		return nil
	case <-time.After(rig.Patience):
		return errors.New("an event never arrived")
	}
}

// dropArrivals waits until no more webhooks arrive, and forgets those that did.
func (b *blog) dropArrivals() {
	const quiet = 400 * time.Millisecond // two of the engine's polls
	for {
		select {
		case <-b.arrivals:
		case <-time.After(quiet):
			return
		}
	}
}

func post(client rig.Client, path string, body rig.JSON) (id int, err error) {
	answer, err := client.Do("POST "+path, body)
	if err != nil {
		return 0, err
	}
	var made struct{ ID int }
	if json.Unmarshal(answer.Body, &made) != nil || made.ID == 0 {
		return 0, fmt.Errorf("POST %s: %d %.500s", path, answer.Status, answer.Body)
	}
	return made.ID, nil
}
