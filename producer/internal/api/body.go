package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"golang.org/x/sync/semaphore"

	hook "github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	smallBody     = 64 << 10
	largestBatch  = 16 << 20
	mostBodyBytes = 20 << 20 // of all the bodies over smallBody that are in memory at once
)

// sent is a request's JSON body. huma would read it twice, rewrite payloads and quote secrets in its errors, so we read it.
type sent[T any] struct {
	request *http.Request
	value   T
}

func (b *sent[T]) Resolve(ctx huma.Context) []error {
	b.request, _ = humago.Unwrap(ctx)
	return nil
}

func (*sent[T]) documentedType() reflect.Type { return reflect.TypeFor[T]() }

// read takes a body of any Content-Type, and no body as {}.
func (b *sent[T]) read(memory *semaphore.Weighted, limit int) (release func(), err error) {
	release, size := func() {}, b.request.ContentLength
	if size > int64(limit) {
		return release, tooLarge(limit)
	}
	text := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), smallBody)+bytes.MinRead))
	_, err = text.ReadFrom(io.LimitReader(b.request.Body, smallBody+1))
	if err == nil && text.Len() > smallBody {
		if release, err = reserve(b.request.Context(), memory, size, limit); err != nil {
			return release, err
		}
		text.Grow(max(int(size)-smallBody, 0) + bytes.MinRead)
		_, err = text.ReadFrom(io.LimitReader(b.request.Body, int64(limit-smallBody)))
	}
	if err != nil {
		return release, newProblem(http.StatusRequestTimeout, "", "The body did not arrive whole and in time; send it again.")
	}
	if text.Len() > limit {
		return release, tooLarge(limit)
	}
	return release, decode(bytes.TrimPrefix(text.Bytes(), []byte("\uFEFF")), &b.value)
}

func reserve(ctx context.Context, memory *semaphore.Weighted, size int64, limit int) (release func(), err error) {
	if size < 0 {
		size = int64(limit)
	}
	size = min(size, mostBodyBytes)
	ctx, cancel := context.WithTimeout(ctx, usualTime)
	defer cancel()
	if memory.Acquire(ctx, size) != nil {
		return func() {}, newProblem(http.StatusServiceUnavailable, "", "Too many large requests are under way; send this one again shortly.")
	}
	return func() { memory.Release(size) }, nil
}

func tooLarge(limit int) error {
	return newProblem(http.StatusRequestEntityTooLarge, "body", fmt.Sprintf("is over %d bytes; send a smaller payload, or fewer at once", limit))
}

// decode reads one JSON object strictly. Its errors name the field, and never quote a value.
func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if errors.Is(err, io.EOF) {
		return nil
	}
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	unknown, isUnknown := strings.CutPrefix(fmt.Sprint(err), "json: unknown field ")
	switch {
	case !utf8.Valid(text) && (err != nil || !isBatch(into)):
		return newProblem(http.StatusUnprocessableEntity, "body", "is not valid UTF-8; encode it as UTF-8")
	case isWrongType && wrong.Field != "":
		field := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return newProblem(http.StatusUnprocessableEntity, field, "has "+article(wrong.Value)+" where "+kindOf(wrong.Type)+" belongs")
	case isWrongType:
		return newProblem(http.StatusUnprocessableEntity, "body", "must be a JSON object, not "+article(wrong.Value))
	case isUnknown:
		return newProblem(http.StatusUnprocessableEntity, fmt.Sprintf("%.60s", strings.Trim(unknown, `"`)),
			"is not a known field; the fields are "+strings.Join(fieldNames(reflect.TypeOf(into).Elem()), ", "))
	case err != nil:
		return notJSON(text)
	case len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0:
		return newProblem(http.StatusBadRequest, "body", "goes on after its JSON object; send one object, or use the batch route")
	default:
		return nil
	}
}

func notJSON(text []byte) error {
	line, column, cause := hook.SyntaxFault(text)
	return newProblem(http.StatusBadRequest, "body", fmt.Sprintf("is not valid JSON at line %d, column %d: %s", line, column, cause))
}

// article takes encoding/json's word for a value, which for a number goes on with the number itself.
func article(value string) string {
	word, _, _ := strings.Cut(value, " ")
	return map[string]string{"string": "text", "number": "a number", "bool": "true or false", "array": "a list", "object": "an object"}[word]
}

func kindOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Slice:
		return "a list"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	default:
		return "an object"
	}
}

func fieldNames(t reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}
