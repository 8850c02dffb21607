package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPayloadsAreJSONOfTheStatedSize(t *testing.T) {
	for _, size := range []int{smallPayload, largePayload} {
		body := appendPayload(nil, 999_999, size)
		require.Len(t, body, size)
		require.True(t, json.Valid(body))

		n, err := readNumber(bytes.NewReader(body))
		require.NoError(t, err)
		require.Equal(t, 999_999, n)
	}
}

func TestTallyAcceptsOnlyEachWebhookOnce(t *testing.T) {
	check := func(bodies ...string) error {
		arrivals := newTally(2)
		for _, body := range bodies {
			arrivals.receive(nil, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
		}
		return arrivals.check()
	}
	require.NoError(t, check(payload(0), `{"n": 1, "data": {"as": "MySQL spells it"}}`))
	require.Error(t, check(payload(0)), "a loss")
	require.Error(t, check(payload(0), payload(0)), "a repeat that hides a loss")
	require.Error(t, check(payload(0), payload(1), payload(1)), "a repeat")
	require.Error(t, check(payload(0), payload(1), payload(2)), "a stranger")
}

func TestReportJudgesMediansAgainstTheirReference(t *testing.T) {
	results := newColumn(mariaDB)
	results.samples = map[*figure][]float64{
		ceiling: {90_000, 20_000, 10_000}, published: {2000}, drained: {5000}, latencyP99: {31},
		memoryOf("consumer", smallPayload): {20, 120, 30},
	}
	text := resultsTable([]*column{results})
	require.Contains(t, text, "| 2,000/s (0.100) **missed** |")
	require.Contains(t, text, "| 5,000/s (0.250) |")
	require.Contains(t, text, "| 31.0 ms **missed** |")
	require.Contains(t, text, "| 120 MiB **missed** |")
}

func TestManyEndpointsMayCostTwiceAsMuchAsOne(t *testing.T) {
	reported := func(cost float64) string {
		results := newColumn(mariaDB)
		results.samples = map[*figure][]float64{withOneEndpoint: {1000}, withManyEndpoints: {cost}}
		return resultsTable([]*column{results})
	}
	require.Contains(t, reported(2000), "| 2,000 µs (2.000) | ≤ 2 × 1 endpoint |")
	require.Contains(t, reported(2100), "| 2,100 µs (2.100) **missed** |")
}

func TestReportOpensWithEvents(t *testing.T) {
	results := newColumn(mySQL)
	results.samples = map[*figure][]float64{ceiling: {20_000}, eventLatencyP50: {9}, publishedEvents: {2000}}
	rows := strings.Split(resultsTable([]*column{results}), "\n")
	require.Equal(t, "| Measure | mysql | Must | Goal |", rows[0])
	require.Contains(t, rows[2], publishedEvents.label+" | 2,000/s (0.100) |")
	require.Contains(t, rows[3], eventLatencyP50.label)
	require.Contains(t, rows[4], ceiling.label)
}

func TestPlanAddsTheReferencesOfAMeasure(t *testing.T) {
	var names []string
	for _, m := range plan(options{only: []string{"million"}, rounds: 2}, newColumns(mySQL, nil)) {
		names = append(names, m.name)
	}
	require.Equal(t, []string{"ceiling", "drain", "ceiling", "drain", "million"}, names)
}

func TestEveryRelativeTargetNamesItsReference(t *testing.T) {
	for _, f := range allFigures() {
		if f.of != nil && f.must+f.goal > 0 {
			require.NotEmpty(t, references[f.of], f.label)
		}
	}
}
