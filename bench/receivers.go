package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"time"
)

// expect gives a tally that finish will check.
func (t *trial) expect(webhooks int) *tally {
	t.tallies = append(t.tallies, newTally(webhooks))
	return t.tallies[len(t.tallies)-1]
}

// listen gives the URL of a new destination.
func (t *trial) listen(handler http.HandlerFunc) string {
	receiver := httptest.NewServer(handler)
	t.receivers = append(t.receivers, receiver)
	return receiver.URL + "/hook"
}

func (t *trial) listenMany(destinations int, handler http.HandlerFunc) (urls []string) {
	for range destinations {
		urls = append(urls, t.listen(handler))
	}
	return urls
}

// slowly delays a handler's answers.
func slowly(handler http.HandlerFunc, delay time.Duration) http.HandlerFunc {
	return func(answer http.ResponseWriter, request *http.Request) {
		handler(answer, request)
		time.Sleep(delay)
	}
}

// hang reads a request and gives no answer until the trial ends.
func (t *trial) hang(_ http.ResponseWriter, request *http.Request) {
	_, _ = io.Copy(io.Discard, request.Body)
	select {
	case <-request.Context().Done():
	case <-t.released.Done():
	}
}
