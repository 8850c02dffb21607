package api

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const (
	// smallBody is the API's promised limit where nothing is published. So much of any body is read without asking for room,
	// which the limit on connections keeps bounded.
	smallBody = 64 << 10
	// largestBatch is the API's promised limit: four payloads of the default largest size.
	largestBatch = 16 << 20
	// largestPiece, with patience, asks for 1 MiB a second while others wait: twice what a full batch needs to arrive in its 30 s.
	largestPiece = 1 << 20
)

var errIncomplete = newProblem(http.StatusRequestTimeout, "", "The body was incomplete, or arrived too slowly; send it again.")

// sent is a request's JSON body. huma would read it twice, rewrite payloads and quote secrets in its errors, so we read it.
type sent[T any] struct {
	request  *http.Request
	response http.ResponseWriter
	value    T
}

func (b *sent[T]) Resolve(ctx huma.Context) []error {
	b.request, b.response = humago.Unwrap(ctx)
	return nil
}

func (*sent[T]) documentedType() reflect.Type { return reflect.TypeFor[T]() }

// read takes a body of any Content-Type, and no body as {}. A large one keeps its room until release is called.
func (b *sent[T]) read(memory *bodyMemory, limit int) (release func(), err error) {
	release, size := func() {}, b.request.ContentLength
	if size > int64(limit) {
		return release, tooLarge(limit)
	}
	start := bytes.NewBuffer(make([]byte, 0, min(max(size, 0), smallBody)+bytes.MinRead))
	if _, err := start.ReadFrom(io.LimitReader(b.request.Body, smallBody+1)); err != nil {
		return release, errIncomplete
	}
	text := start.Bytes()
	if len(text) > smallBody {
		u := memory.enter(func() { _ = http.NewResponseController(b.response).SetReadDeadline(time.Now()) })
		release = func() { memory.leave(u) }
		if text, err = readRest(b.request, memory, u, text, limit); err != nil {
			// An interrupted read has cancelled the connection's context, which a next request would inherit.
			b.response.Header().Set("Connection", "close")
			return release, err
		}
	}
	return release, decode(bytes.TrimPrefix(text, []byte("\uFEFF")), &b.value)
}

// readRest never asks for more than has arrived so far, so an upload holds at most twice what it has sent.
func readRest(r *http.Request, memory *bodyMemory, u *upload, start []byte, limit int) ([]byte, error) {
	end := int(r.ContentLength)
	if end < 0 {
		end = limit + 1
	}
	pieces, arrived := [][]byte{start}, len(start)
	for arrived < end {
		size := min(arrived, largestPiece, end-arrived)
		var piece []byte
		err := memory.receive(r.Context(), u, size, func() (err error) {
			piece, err = readPiece(r.Body, size)
			return err
		})
		if err != nil {
			return nil, err
		}
		pieces, arrived = append(pieces, piece), arrived+len(piece)
		if len(piece) < size {
			break
		}
	}
	if arrived > limit {
		return nil, tooLarge(limit)
	}
	return bytes.Join(pieces, nil), nil
}

// readPiece gives less than size only at the body's end. io.ReadFull would not tell that from a broken connection.
func readPiece(body io.Reader, size int) ([]byte, error) {
	piece := make([]byte, size)
	for filled := 0; filled < size; {
		n, err := body.Read(piece[filled:])
		filled += n
		if errors.Is(err, io.EOF) {
			return piece[:filled], nil
		}
		if err != nil {
			return nil, errIncomplete
		}
	}
	return piece, nil
}

func tooLarge(limit int) error {
	return newProblem(http.StatusRequestEntityTooLarge, "body",
		fmt.Sprintf("is over %d bytes; send a smaller payload, or fewer at once", limit))
}
