package main

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const (
	smallPayload = 1 << 10
	largePayload = 4 << 20
)

var prose = strings.Repeat("Lorem ipsum dolor sit amet. ", largePayload/28+1)

func payload(n int) string { return string(appendPayload(nil, n, smallPayload)) }

// appendPayload adds a JSON object of exactly size bytes that carries the number n.
// Its key is the shortest, so it stays first even after MySQL has sorted the object.
func appendPayload(to []byte, n, size int) []byte {
	const closing = `"}}`
	end := len(to) + size - len(closing)
	to = fmt.Appendf(to, `{"n":%d,"type":"post.published","site":"https://example.com",`+
		`"data":{"user_id":%d,"status":"publish","tags":["news","shop"],"content":"`, n, n%1000)
	to = append(to, prose[:end-len(to)]...)
	return append(to, closing...)
}

// readNumber consumes a payload and gives its number without parsing the rest,
// because the receiver shares its cores with the engine.
func readNumber(payload io.Reader) (int, error) {
	var head [24]byte
	if _, err := io.ReadFull(payload, head[:]); err != nil {
		return 0, err
	}
	if _, err := io.Copy(io.Discard, payload); err != nil {
		return 0, err
	}
	field, _, _ := bytes.Cut(head[:], []byte(","))
	return strconv.Atoi(string(bytes.TrimSpace(bytes.TrimPrefix(field, []byte(`{"n":`)))))
}
