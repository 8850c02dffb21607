package store

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

var (
	attemptValues = define("attemptValues", `
	(:id, :holder, :nonce, :number, :kind, :counted, :started_ms, :duration_ms, :status_code, :error, :response, :url, :exchange)`)

	insertAttempts = define("insertAttempts", `
	{insert_ignore} INTO {attempts}
		(queue_id, holder, nonce, number, kind, counted, started_ms, duration_ms, status_code, error, response, url, exchange)
	VALUES :attempts`)
)

// logLine keeps a plain success small. Any other exchange is sealed, since a script may have put a key into its URL or body.
func (s *Store) logLine(r Result, stillCounts bool) args {
	a := *r.Attempt
	if !stillCounts {
		a.Kind, a.Counted = webhook.Superseded, false
	}
	line := args{
		"id": r.Claim.ID, "holder": r.Claim.Holder, "nonce": r.Claim.Nonce, "number": a.Number, "kind": string(a.Kind), "counted": a.Counted,
		"started_ms": a.StartedAt.UnixMilli(), "duration_ms": a.Duration,
		"status_code": orNull(a.StatusCode), "error": orNull(a.Error), "response": orNull(a.Response), "url": orNull(a.URL), "exchange": nil,
	}
	if a.Method != "" || a.Scripted {
		exchange, _ := json.Marshal(a.Exchange) // Texts always encode.
		line["url"], line["exchange"] = nil, s.seal(string(exchange))
	}
	return line
}

var (
	selectAttempts = define("selectAttempts", `
	SELECT {attempt} FROM {attempts} WHERE queue_id = :id AND nonce = (SELECT nonce FROM {queue} WHERE id = :id)
	ORDER BY started_ms, number`)

	selectLastAttempts = define("selectLastAttempts", `
	SELECT {attempt} FROM {attempts} WHERE (queue_id, started_ms) IN (
		SELECT a.queue_id, MAX(a.started_ms) FROM {queue} q {by_id} JOIN {attempts} a ON a.queue_id = q.id AND a.nonce = q.nonce
		WHERE q.id IN (:ids) GROUP BY a.queue_id) AND queue_id IN (:ids)
	ORDER BY number`)
)

// attempts gives the lines that a query finds, by their webhook's id.
func (s *Store) attempts(ctx context.Context, q query) (map[int64][]webhook.Attempt, error) {
	type row struct {
		webhook.Attempt
		of       int64
		exchange string
	}
	rows, err := collect(ctx, s, s.reader, func(r *row) []any {
		return []any{&r.of, &r.Number, &r.Kind, &r.Counted, moment{&r.StartedAt}, &r.Duration,
			&r.StatusCode, &r.Error, &r.Response, &r.URL, &r.exchange}
	}, q)
	logs := map[int64][]webhook.Attempt{}
	for _, r := range rows {
		if plain, err := s.unseal(r.exchange); err == nil {
			_ = json.Unmarshal([]byte(plain), &r.Exchange) // The rest of the attempt is worth showing without it.
		}
		if r.URL != "" && r.StatusCode != 0 {
			r.Method = cmp.Or(r.Method, http.MethodPost)
		}
		r.Unwanted = r.StatusCode/100 == 2 && r.Error != ""
		logs[r.of] = append(logs[r.of], r.Attempt)
	}
	return logs, err
}
