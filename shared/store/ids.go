package store

import (
	"fmt"
	"slices"
	"strings"
)

// shortestRun is how many consecutive ids are worth a range.
const shortestRun = 8

// among is the condition for the rows that have these ids. MySQL descends its tree for each id of a list, but only once for a range.
// It locks one row past a range's end, which could be somebody's open INSERT, so the last id of a run stays in the list.
// If that row has been deleted, the statement may still wait for the INSERT.
func (s *Store) among(ids []int64) string {
	if s.cfg.MySQL == nil {
		return "id IN " + list(ids)
	}
	var (
		ranges strings.Builder
		listed []int64
	)
	for ids = slices.Sorted(slices.Values(ids)); len(ids) > 0; {
		n := 1
		for n < len(ids) && ids[n] == ids[n-1]+1 {
			n++
		}
		if n >= shortestRun {
			fmt.Fprintf(&ranges, "id BETWEEN %d AND %d OR ", ids[0], ids[n-2])
			listed = append(listed, ids[n-1])
		} else {
			listed = append(listed, ids[:n]...)
		}
		ids = ids[n:]
	}
	return "(" + ranges.String() + "id IN " + list(listed) + ")"
}
