package api

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// boundedLists stops each list and object of a body at its limit. Decoded, an item of two bytes takes dozens,
// so counting afterwards would be too late. Payloads and filters need no entry: they stay text.
var boundedLists = json.JoinUnmarshalers(
	batchOf[wire.NewWebhook]("webhooks"),
	batchOf[wire.NewEvent]("events"),
	batchOf[wire.NewEndpoint]("endpoints"),
	json.UnmarshalFunc(decodeHeaders),
	json.UnmarshalFunc(decodeSearches),
	bounded[wire.EventTypes]('[', wire.MaxEventTypes, manage.ErrTooManyEventTypes),
	bounded[wire.SuccessStatuses]('[', wire.MaxSuccessStatuses, manage.ErrTooManySuccessStatuses),
	// Each of these plain types occurs once in all the bodies, so the type tells the field.
	bounded[[]int]('[', wire.MaxFinalStatuses, manage.ErrTooManyStatuses),
	bounded[[]webhook.Seconds]('[', wire.MaxRetryDelays, manage.ErrTooManyDelays),
	bounded[[]string]('[', wire.MaxScopes, manage.ErrTooManyScopes),
	bounded[map[string]string]('{', wire.MaxParams, manage.ErrTooManyParams),
)

// anyText leaves repeated names and bad UTF-8 to be judged later: a payload may repeat a name,
// and bad UTF-8 must fail only its own item of a batch.
var anyText = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// batchOf counts as it decodes, since a second pass over megabytes would slow every batch.
func batchOf[T any](field string) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, items *[]wire.Item[T]) error {
		// Repeating the field would get round the limit.
		if *items != nil {
			return &manage.Refusal{Objection: manage.Invalid, Field: field, Problem: "is given twice; send one list"}
		}
		if decoder.PeekKind() != '[' {
			return json.SkipFunc
		}
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
		*items = []wire.Item[T]{}
		for decoder.PeekKind() != ']' {
			text, err := decoder.ReadValue()
			if err != nil {
				return err
			}
			if len(*items) == wire.MaxBatch {
				return notABatch(field)
			}
			*items = append(*items, wire.Item[T]{RawMessage: bytes.Clone(text)})
		}
		_, err := decoder.ReadToken()
		return err
	})
}

func notABatch(field string) error {
	problem := fmt.Sprintf("must be a list of at most %d items", wire.MaxBatch)
	return &manage.Refusal{Objection: manage.Invalid, Field: field, Problem: problem}
}

func decodeHeaders(text []byte, headers *wire.Headers) error {
	// A body that repeats the field adds to the headers that it gave before.
	if holdsMore(text, '{', wire.MaxHeaders-len(*headers)) {
		return manage.ErrTooManyHeaders
	}
	return headers.UnmarshalJSON(text)
}

func decodeSearches(text []byte, searches *wire.Fields) error {
	if holdsMore(text, '[', wire.MaxSearches) {
		return manage.ErrTooManySearches
	}
	return searches.UnmarshalJSON(text)
}

func bounded[T any](kind jsontext.Kind, limit int, tooMany error) *json.Unmarshalers {
	return json.UnmarshalFunc(func(text []byte, into *T) error {
		if holdsMore(text, kind, limit) {
			return tooMany
		}
		return json.Unmarshal(text, into, anyText)
	})
}

// holdsMore reports that well-formed JSON is a list, or an object, with more than limit members.
func holdsMore(text []byte, kind jsontext.Kind, limit int) bool {
	// Too few commas settle it for nearly every request, without a decoder.
	if bytes.Count(text, []byte(",")) < limit {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), anyText)
	if start, _ := decoder.ReadToken(); start.Kind() != kind {
		return false
	}
	if kind == '{' {
		limit *= 2 // A name and its value are skipped one by one.
	}
	for range limit + 1 {
		if decoder.SkipValue() != nil {
			return false
		}
	}
	return true
}
