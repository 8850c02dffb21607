package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// UnavailableError is a failure that may be temporary.
type UnavailableError struct{ error }

func (e UnavailableError) Unwrap() error { return e.error }

// ProblemError is the API's refusal.
type ProblemError struct {
	wire.Problem
	// Left undecoded, because a gateway in front of the engine may give this field another shape.
	Errors json.RawMessage `json:"errors"`
	// RetryAfter is zero unless the answer had that header.
	RetryAfter time.Duration `json:"-"`
}

// Field is the field that the API refused. It is zero if the API named none.
func (p *ProblemError) Field() wire.FieldProblem {
	var fields []wire.FieldProblem
	if json.Unmarshal(p.Errors, &fields) != nil || len(fields) == 0 {
		return wire.FieldProblem{}
	}
	return fields[0]
}

func (p *ProblemError) Error() string { return cmp.Or(p.Detail, p.Title) }

func (c *Client) unanswered(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return UnavailableError{fmt.Errorf(
		"no answer from %s (%w); start `hookqueue serve`, or set HOOKQUEUE_URL to the engine's address", c.base.Redacted(), err)}
}

func (c *Client) refusal(response *http.Response, content []byte) error {
	var err error
	if problem := new(ProblemError); json.Unmarshal(content, problem) == nil && problem.Status != 0 {
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31)
		problem.RetryAfter = time.Duration(seconds) * time.Second
		err = problem
	}
	switch {
	case response.StatusCode >= http.StatusInternalServerError:
		return UnavailableError{cmp.Or(err, fmt.Errorf("%s answered %s; try again later", c.base.Redacted(), response.Status))}
	case response.StatusCode == http.StatusRequestEntityTooLarge:
		const detail = "the request is too large for a proxy in front of the engine; raise its limit"
		return cmp.Or[error](err, &ProblemError{Problem: wire.Problem{Status: response.StatusCode, Detail: detail}})
	case err == nil:
		return c.notTheAPI(response)
	case response.StatusCode == http.StatusUnauthorized:
		return &config.Error{Setting: "API_TOKEN", Problem: fmt.Errorf(
			"was refused by %s; use the administrator's token, or a key that is not revoked", c.base.Redacted())}
	default:
		return err
	}
}

func (c *Client) notTheAPI(response *http.Response) error {
	answer := response.Status
	if location := response.Header.Get("Location"); location != "" {
		answer += ", to " + location
	}
	return &config.Error{Setting: "URL", Problem: fmt.Errorf(
		"must be the engine's address, without /v1; %s did not answer like the hookqueue API (%s)", c.base.Redacted(), answer)}
}
