package wordpress

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

var (
	seed   = flag.Int("seed", 1, "of the random changes")
	rounds = flag.Int("rounds", 4, "how many processes make 80 random changes each")
)

// A mirror is what a receiver knows of a site, by object and id.
type mirror map[string]rig.JSON

func (m mirror) apply(e event) {
	key := fmt.Sprint(e.Data["object"], " ", e.Data["id"])
	if slices.Contains([]string{"post.unpublished", "post.trashed", fmt.Sprint(e.Data["object"], ".deleted")}, e.Type) {
		delete(m, key)
	} else {
		m[key] = e.Data
	}
}

func TestAReceiverThatAppliesTheEventsEndsWithTheSitesPublicState(t *testing.T) {
	t.Parallel()
	b := helpedBlog(t, viaDatabase)
	publicState := func() (state mirror) {
		require.NoError(t, json.Unmarshal([]byte(b.php(t, `require 'testdata/random.php'; echo json_encode(public_state());`)), &state))
		return state
	}

	known, types := publicState(), map[string]int{}
	for round := range *rounds {
		b.php(t, `require 'testdata/random.php'; change_at_random(%d, 80);`, *seed*1000+round)
		for _, e := range b.news(t) {
			known.apply(e)
			types[e.Type]++
		}

		state := publicState()
		require.ElementsMatch(t, slices.Collect(maps.Keys(state)), slices.Collect(maps.Keys(known)), "seed %d, round %d", *seed, round)
		for key, fields := range state {
			for name, want := range fields {
				require.Equal(t, want, known[key][name], "%s of %s; seed %d, round %d", name, key, *seed, round)
			}
		}
	}
	t.Log(types)
	require.Greater(t, len(types), 6, "kinds of event")
}
