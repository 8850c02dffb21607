package store

import (
	"context"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Line is the unfinished rows with one ordering key and one destination. With no key it is no line.
//
// Only the oldest row of a line, its head, may go. The others are parked, where admission does not see them.
// An unsorted row has no destination yet, so it holds up the newer rows in every line of its key.
//
// Each transition that changes a line advances it after the commit: it lets the head out, if that is parked.
// So when two transitions race, the later one sees both changes. Should two rows be let out, the claim parks the newer.
type Line struct {
	Key         string
	Destination webhook.DestinationID
}

// EmptyLines says in which of the lines a new row would be the head.
func (s *Store) EmptyLines(ctx context.Context, lines []Line) (map[Line]bool, error) {
	states, err := s.lineStates(ctx, lines)
	empty := map[Line]bool{}
	for l, state := range states {
		empty[l] = state.isEmpty()
	}
	return empty, err
}

// OutOfTurn says which of the claimed rows are not the head of their line, or not alone in flight.
func (s *Store) OutOfTurn(ctx context.Context, claims []Claim) (map[int64]bool, error) {
	states, err := s.lineStates(ctx, batch.Map(claims, func(c Claim) Line { return c.Line }))
	out := map[int64]bool{}
	for _, c := range claims {
		state, inLine := states[c.Line]
		out[c.ID] = inLine && !state.isTurnOf(c.ID)
	}
	return out, err
}

var unparkIfParked = define("unparkIfParked", `
	UPDATE {queue} {by_id} SET parked = 0 WHERE id IN (:ids) AND parked = 1 AND {unfinished}`)

// Advance lets out the head of each line, if its turn has come, and says how many it let out.
// Each transition does this for its own lines, so only a repair needs to call it.
func (s *Store) Advance(ctx context.Context, lines []Line) (int, error) {
	states, err := s.lineStates(ctx, lines)
	if err != nil {
		return 0, err
	}
	var (
		heads        []int64
		destinations []webhook.DestinationID
	)
	for l, state := range states {
		if state.canAdvance() && !s.Resting(Advancing, state.parked) {
			heads, destinations = append(heads, state.parked), append(destinations, l.Destination)
		}
	}
	defer s.noteDue(destinations...)
	return s.update(ctx, Advancing, unparkIfParked, heads, nil)
}

var selectLinesOfKeys = define("selectLinesOfKeys", `
	SELECT ordering_key, line FROM {queue} {by_line} WHERE ordering_key IN (:keys) AND line > 0 GROUP BY ordering_key, line`)

// advanceKeys advances every line of the keys, for a transition whose rows may have been unsorted.
func (s *Store) advanceKeys(ctx context.Context, keys []key) error {
	keys = batch.Keep(keys, func(k key) bool { return k != "" })
	for chunk := range slices.Chunk(batch.Distinct(keys), Batch) {
		lines, err := collect(ctx, s, s.reader, lineFields, s.bind(selectLinesOfKeys, args{"keys": chunk}))
		if err != nil {
			return err
		}
		if _, err := s.Advance(ctx, lines); err != nil {
			return err
		}
	}
	return nil
}

func lineFields(l *Line) []any { return []any{&l.Key, &l.Destination} }
