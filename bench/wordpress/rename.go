package main

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// notePeaks writes down, at each event, the most memory that its process has used.
const notePeaks = `add_filter('hookqueue_payload', function ($payload) {
	file_put_contents(WP_CONTENT_DIR . '/peaks', memory_get_peak_usage() . "\n", FILE_APPEND);
	return $payload;
});`

// A tag is a term on a blog, with its posts.
type tag struct {
	*blog
	db        *sql.DB
	id, posts int
}

// reportRenames has a line for a tenth of the posts too, beside which the memory can be seen to be flat.
func (s setup) reportRenames(table io.Writer, core *wp.Core) error {
	b := &blog{}
	defer b.close()
	if err := b.open(core, s); err != nil {
		return err
	}
	db, err := core.MySQL.Open(b.site.Database)
	if err != nil {
		return err
	}
	defer db.Close()

	for _, posts := range []int{*tagged / 10, *tagged} {
		log.Printf("%s, a term of %d posts", s.name, posts)
		t := tag{blog: b, db: db, posts: posts}
		if t.id, err = b.site.TagMany(fmt.Sprint("Tag of ", posts), posts, paragraphs); err != nil {
			return err
		}
		took, peak, err := t.followOneRename()
		if err != nil {
			return err
		}
		times, err := t.timeRenames(*renames)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%.1f\t%.1f\n", s.name, posts, compare(times), took.Seconds(), float64(peak)/(1<<20))
	}
	return nil
}

func (t tag) rename(withPlugin bool) error {
	_, err := t.save(fmt.Sprint("/wp/v2/tags/", t.id), rig.JSON{"name": fmt.Sprint("Tag ", time.Now().UnixNano())}, withPlugin)
	return err
}

// followOneRename gives the time until the last event arrives, and the most bytes that PHP used to make one.
func (t tag) followOneRename() (took time.Duration, peak int, err error) {
	start := time.Now()
	if err := errors.Join(t.site.MustUse("peaks", notePeaks), t.rename(true)); err != nil {
		return 0, 0, err
	}
	var got timings
	for range t.posts {
		if err := t.awaitArrival(start, &got); err != nil {
			return 0, 0, err
		}
	}
	peaks, err := os.ReadFile(t.site.Content("peaks"))
	for line := range strings.FieldsSeq(string(peaks)) {
		bytes, _ := strconv.Atoi(line)
		peak = max(peak, bytes)
	}
	return slices.Max(append(got.arrival, 0)), peak, errors.Join(err, os.Remove(t.site.Content("peaks")), t.site.MustUse("peaks", ""))
}

func (t tag) timeRenames(renames int) (map[bool][]time.Duration, error) {
	times := map[bool][]time.Duration{}
	for n := range renames {
		for _, with := range []bool{n%2 == 0, n%2 == 1} {
			start := time.Now()
			if err := t.rename(with); err != nil {
				return nil, err
			}
			times[with] = append(times[with], time.Since(start))
			if err := t.cutSweepShort(); err != nil {
				return nil, err
			}
		}
	}
	return times, nil
}

// cutSweepShort spares the next rename the rest of this one's events, and waits until those under way have arrived.
func (t tag) cutSweepShort() error {
	if _, err := t.db.Exec("DELETE FROM wp_hookqueue_sweeps"); err != nil {
		return err
	}
	t.dropArrivals()
	return nil
}
