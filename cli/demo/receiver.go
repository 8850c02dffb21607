package demo

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hookqueue/hookqueue/cli/internal/arrival"
	"github.com/hookqueue/hookqueue/shared/loop"
)

// The shop's warehouse is down at the start of every cycle.
const (
	shopCycle  = 2 * time.Minute
	shopOutage = 30 * time.Second
)

// receiver fails in a different way on each path.
type receiver struct {
	url    string
	out    io.Writer
	secret atomic.Pointer[string]
	opened atomic.Pointer[time.Time] // when the shop opened; after that there are too many requests to print
}

var answers = map[int]string{
	http.StatusOK:                  `{"received": true}`,
	http.StatusGone:                "This address is closed. Please use /steady.",
	http.StatusUnprocessableEntity: `{"error": "email is missing"}`,
	http.StatusTooManyRequests:     `{"error": "slow down"}`,
	http.StatusInternalServerError: `{"error": "deadlock found; try again"}`,
	http.StatusBadGateway:          "<html><body><h1>502 Bad Gateway</h1></body></html>",
	http.StatusServiceUnavailable:  "Down for maintenance.",
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var secrets []string
	if secret := r.secret.Load(); secret != nil {
		secrets = append(secrets, *secret)
	}
	got, _ := arrival.Read(w, request, secrets)
	opened := r.opened.Load()
	got.Answer(statuses(got, opened)...)
	if opened == nil {
		fmt.Fprintln(r.out, got.Summary())
	} else {
		_ = loop.Sleep(request.Context(), 10*time.Millisecond+rand.N(200*time.Millisecond))
	}
	if got.Answered == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "2")
	}
	w.WriteHeader(got.Answered)
	fmt.Fprintln(w, answers[got.Answered])
}

// statuses are the answers to attempt 1, 2, … of a request.
func statuses(got arrival.Request, opened *time.Time) []int {
	switch {
	case got.Path == "/flaky":
		return []int{http.StatusBadGateway, http.StatusBadGateway, http.StatusOK}
	case got.Path == "/busy", got.Path == "/newsletter" && rand.N(5) == 0:
		return []int{http.StatusTooManyRequests, http.StatusOK}
	case got.Path == "/moved":
		return []int{http.StatusGone}
	case got.Path == "/crm" && strings.Contains(got.Body, `"email":""`):
		return []int{http.StatusUnprocessableEntity}
	case got.Path == "/crm" && rand.N(10) == 0:
		return []int{http.StatusInternalServerError}
	case got.Path == "/warehouse" && opened != nil && time.Since(*opened)%shopCycle < shopOutage:
		return []int{http.StatusServiceUnavailable}
	default:
		return []int{http.StatusOK}
	}
}
