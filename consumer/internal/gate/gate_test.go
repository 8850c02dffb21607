package gate

import (
	"flag"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line still wins.
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

type job Needs

func (j *job) Needs() Needs { return Needs(*j) }

// offer brings n jobs of one destination to the gate.
func offer(g *Gate[*job], to webhook.DestinationID, n, size int) (started, waiting []*job) {
	for range n {
		j := &job{Destination: to, LargeBytes: store.LargeBytes(size), Since: time.Now()}
		switch g.Enter(j) {
		case Starts:
			started = append(started, j)
		case Waits:
			waiting = append(waiting, j)
		case TurnedAway:
		}
	}
	return started, waiting
}

func TestWhatBusyDestinationsGetOfTheGate(t *testing.T) {
	for name, c := range map[string]struct {
		concurrency, perDestination, size int
		want                              []int // for each destination, in the order of their coming
	}{
		"its own limit":           {512, 64, 0, []int{64, 64}},
		"room is left for others": {64, 64, 0, []int{56, 4, 2, 1, 1, 0}},
		"one at a time":           {1, 64, 0, []int{1, 0}},
		"large payloads":          {512, 64, 4 << 20, []int{4, 4, 4, 4, 0}},
		"the largest payloads":    {512, 64, 64 << 20, []int{1, 0}},
	} {
		g := New[*job](c.concurrency, c.perDestination)
		for to, want := range c.want {
			started, _ := offer(g, webhook.DestinationID(to), 100, c.size)
			require.Len(t, started, want, "%s: destination %d", name, to)
		}
	}
}

func TestSmallPayloadsPassWhileMemoryIsFull(t *testing.T) {
	g := New[*job](512, 64)
	offer(g, 1, 1, store.MostLargeBytes)
	started, _ := offer(g, 2, 10, store.SmallPayload)
	require.Len(t, started, 10)
}

func TestOneDestinationCannotFillTheWaitingRoom(t *testing.T) {
	g := New[*job](1, 1)
	_, first := offer(g, 1, 2*mostWaiting, 0)
	_, second := offer(g, 2, 2*mostWaiting, 0)
	require.Len(t, first, mostWaiting/2)
	require.Len(t, second, mostWaiting/4)
}

func TestDestinationsTakeTurns(t *testing.T) {
	g := New[*job](1, 1)
	running, a := offer(g, 1, 4, 0)
	_, b := offer(g, 2, 2, 0)
	for _, want := range []*job{a[0], b[0], a[1], b[1], a[2]} {
		running = g.Leave(running[0])
		require.Len(t, running, 1)
		require.Same(t, want, running[0])
	}
}

func TestJobsWaitLongerBehindADestinationThatMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := New[*job](8, 1)
		_, stalled := offer(g, 1, 3, 0)
		running, moving := offer(g, 2, 10, 0)
		for _, want := range [][]*job{nil, stalled, nil, nil, moving[5:]} {
			time.Sleep(LongestStall)
			running = g.Leave(running[0])
			require.Equal(t, want, g.EvictOverdue(time.Now()))
		}
	})
}

func TestThoseThatHangLeaveRoomForANewDestinationAndThatForOneThatAnswers(t *testing.T) {
	g := New[*job](512, 64)
	to := webhook.DestinationID(0)
	for _, step := range []struct {
		standing webhook.Standing
		open     int
	}{{webhook.Hanging, 480}, {webhook.Untried, 496}, {webhook.Responsive, 512}} {
		for range 1000 {
			to++
			g.Enter(&job{Destination: to, Standing: step.standing})
		}
		open, _ := g.Count()
		require.Equal(t, step.open, open)
	}
}

func TestGateKeepsItsLimitsAndLosesNoJob(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := New[*job](rapid.IntRange(1, 12).Draw(t, "concurrency"), rapid.IntRange(1, 6).Draw(t, "per destination"))
		destination := rapid.SampledFrom([]webhook.DestinationID{1, 2, 3, 4, 5})
		var running, waiting []*job
		called := func(jobs []*job) []*job {
			for _, j := range jobs {
				first := slices.IndexFunc(waiting, func(w *job) bool { return w.Destination == j.Destination })
				require.Same(t, waiting[first], j, "a destination's jobs keep their order")
				waiting = slices.Delete(waiting, first, first+1)
			}
			return jobs
		}
		finish := func(i int) {
			starting := called(g.Leave(running[i]))
			running = append(slices.Delete(running, i, i+1), starting...)
		}
		t.Repeat(map[string]func(*rapid.T){
			"enter": func(t *rapid.T) {
				size := rapid.SampledFrom([]int{1, 1, 7 << 20, 30 << 20}).Draw(t, "size")
				started, waits := offer(g, destination.Draw(t, "to"), rapid.IntRange(1, 4).Draw(t, "jobs"), size)
				running, waiting = append(running, started...), append(waiting, waits...)
			},
			"leave": func(t *rapid.T) {
				if len(running) > 0 {
					finish(rapid.IntRange(0, len(running)-1).Draw(t, "job"))
				}
			},
			"evict": func(t *rapid.T) { called(g.EvictFor(destination.Draw(t, "of"))) },
			"": func(t *rapid.T) {
				bytes, each := 0, map[webhook.DestinationID]int{}
				for _, j := range running {
					bytes += j.LargeBytes
					each[j.Destination]++
					require.LessOrEqual(t, each[j.Destination], g.perDestination)
				}
				require.LessOrEqual(t, bytes, store.MostLargeBytes)
				require.LessOrEqual(t, len(running), g.concurrency)
				require.Len(t, running, g.all.requests)
				require.False(t, len(running) == 0 && len(waiting) > 0, "jobs wait at an idle gate")
			},
		})

		called(g.Close())
		require.Empty(t, waiting)
		started, waits := offer(g, 6, 1, 0)
		require.Empty(t, append(started, waits...), "a closed gate lets nothing in")
		for len(running) > 0 {
			finish(0)
		}
		require.Empty(t, g.queues)
	})
}

func TestATenantWithManySlowDestinationsLeavesRoomForTheOthers(t *testing.T) {
	g := New[*job](64, 64)
	enter := func(tenant string, to int) *job {
		j := &job{Tenant: tenant, Destination: webhook.DestinationID(to), Since: time.Now().Add(-LongestStall)}
		g.Enter(j)
		return j
	}
	first := enter("flood", 0)
	for to := range 100 {
		enter("flood", 1+to)
	}
	open, _ := g.Count()
	require.Equal(t, 56, open)
	require.Equal(t, Starts, g.Enter(&job{Tenant: "calm", Destination: 1000}))
	require.Empty(t, g.Leave(first), "the flood gives up a place for the one that was taken")
}

// Rows that were offered while no consumer ran come all at once, and any of their receivers may hang.
func TestUntriedDestinationsLeaveRoomForTheNextOne(t *testing.T) {
	g := New[*job](64, 64)
	var open []int
	for to := range webhook.DestinationID(11) {
		started := 0
		for range 100 {
			if g.Enter(&job{Destination: to, Standing: webhook.Untried, Since: time.Now()}) == Starts {
				started++
			}
		}
		open = append(open, started)
	}
	require.Equal(t, []int{15, 11, 9, 6, 5, 4, 3, 2, 1, 1, 1}, open)
}
