package sender

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// body is the start of an answer's body, unpacked and in UTF-8.
type body struct {
	text string
	cut  bool // there was more, or it broke off
}

// readBody reads at most limit bytes, and unpacks them to at most as many.
func readBody(response *http.Response, limit int) body {
	raw, cut := readUpTo(response.Body, limit)
	if packed := unpacker(raw, response.Header); packed != nil {
		raw, cut = readUpTo(packed, limit)
	}
	return body{text: strings.TrimPrefix(decode(raw, cut, response.Header), "\ufeff"), cut: cut}
}

func readUpTo(r io.Reader, limit int) (raw []byte, cut bool) {
	raw, err := io.ReadAll(io.LimitReader(r, int64(limit)))
	return raw, err != nil || len(raw) == limit
}

// unpacker is nil for a body that is not compressed. Some receivers compress without being asked, or without saying so.
func unpacker(raw []byte, header http.Header) io.Reader {
	const gzipMagic = "\x1f\x8b" // RFC 1952
	if bytes.HasPrefix(raw, []byte(gzipMagic)) {
		if r, err := gzip.NewReader(bytes.NewReader(raw)); err == nil {
			return r
		}
	}
	if strings.EqualFold(header.Get("Content-Encoding"), "deflate") {
		if r, err := zlib.NewReader(bytes.NewReader(raw)); err == nil {
			return r
		}
	}
	return nil
}

// decode believes valid UTF-8 before the declared charset, which is often just the server's default.
func decode(raw []byte, cut bool, header http.Header) string {
	text := string(raw)
	if cut {
		text = withoutHalfLetter(text)
	}
	zeros := strings.Count(text, "\x00")
	isUTF8 := zeros == 0 && utf8.ValidString(text)
	isBinary := zeros > 0 && 3*zeros < len(text) // In UTF-16, nearly every second byte of JSON or HTML is zero.
	if isUTF8 || isBinary {
		return text
	}
	encoding, _, _ := charset.DetermineEncoding(raw, header.Get("Content-Type"))
	decoded, _ := encoding.NewDecoder().Bytes(raw)
	return string(decoded)
}

func withoutHalfLetter(text string) string {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRuneInString(text[i:]) {
			return text[:i]
		}
	}
	return text
}

// asText is the start of whatever a receiver said, as text that every database stores.
func asText(said string, limit int) string {
	if len(said) > limit {
		said = withoutHalfLetter(said[:limit])
	}
	return webhook.Storable(said)
}
