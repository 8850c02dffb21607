package api

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"golang.org/x/sync/semaphore"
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
