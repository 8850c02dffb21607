package batch

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGatherTakesWhatWaitsAndNeverWaitsItself(t *testing.T) {
	waiting := make(chan int, 3)
	require.Equal(t, []int{1}, Gather(1, waiting, 3))
	waiting <- 2
	waiting <- 3
	waiting <- 4
	require.Equal(t, []int{1}, Gather(1, waiting, 1))
	require.Equal(t, []int{1, 2, 3}, Gather(1, waiting, 3))
	close(waiting)
	require.Equal(t, []int{1, 4}, Gather(1, waiting, 3))
}

func TestOrderIsKeptAndTheInputUntouched(t *testing.T) {
	items, odd := []int{4, 3, 2, 1}, func(n int) bool { return n%2 == 1 }
	require.Equal(t, []int{3, 1}, Keep(items, odd))
	require.Equal(t, map[bool][]int{true: {3, 1}, false: {4, 2}}, Group(items, odd))
	require.Equal(t, []string{"4", "3", "2", "1"}, Map(items, strconv.Itoa))
}
