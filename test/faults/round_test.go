package faults

import (
	"testing"
	"time"
)

// quickFaults need no server to boot and no time-out to run out.
var quickFaults = []fault{
	killConsumer, restartConsumer, freezeConsumer, killProducer, restartProducer, freezeProducer,
	killScripts, failTokenServer, cutDatabase, strandConsumers, lockRows, lockTables, leaveTransactionOpen,
	cutBroker, purgeQueues, deleteDeliver, deleteRetry, publishJunk, doubleMessages, shortenTTL,
}

func TestRandomFaults(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sharedStack(t))
	w.spawn("producer", "producer", "consumer", "consumer", "consumer")
	w.startLoadWithTenants(2*lightLoad, 1)
	for _, faults := range pairUp(w.deal(8, quickFaults)) {
		w.suffer(w.aWhile(), faults...)
	}
	w.verify().requireEveryFeature(t)
}

// deal draws from one shuffled deck after another, so that no fault is left out by chance.
func (w *world) deal(n int, deck []fault) (hand []fault) {
	for len(hand) < n {
		for _, i := range w.dice.Perm(len(deck)) {
			hand = append(hand, deck[i])
		}
	}
	return hand[:n]
}

// pairUp gives the faults in order, two at once where they can overlap.
func pairUp(hand []fault) (blows [][]fault) {
	for len(hand) > 0 {
		blow := hand[:1]
		if len(hand) > 1 && hand[0].overlaps(hand[1]) {
			blow = hand[:2]
		} else if len(hand) > 1 && hand[1].overlaps(hand[0]) {
			blow = []fault{hand[1], hand[0]}
		}
		blows, hand = append(blows, blow), hand[len(blow):]
	}
	return blows
}

// aWhile is how long a fault lasts: up to a lease and a half.
func (w *world) aWhile() time.Duration {
	return time.Duration(w.dice.Int64N(int64(lease * 3 / 2))).Round(100 * time.Millisecond)
}
