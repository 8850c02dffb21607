package api

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func pageOf[T, U any](p manage.Page[T], show func(T) U) wire.Page[U] {
	return wire.Page[U]{
		Items: batch.Map(p.Items, show), NextCursor: orNull(p.NextCursor), StoppedEarly: p.StoppedEarly, SearchedTo: p.SearchedTo,
	}
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func orEmpty(values map[string]string) map[string]string {
	if values == nil {
		return map[string]string{}
	}
	return values
}

// ifJSON keeps a payload that SQL has put into a column without checks from breaking the answer.
func ifJSON(payload []byte) json.RawMessage {
	if !json.Valid(payload) || !utf8.Valid(payload) {
		return nil
	}
	return payload
}
