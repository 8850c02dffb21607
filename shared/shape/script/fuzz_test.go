package script

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// A payload goes to a child, through JavaScript and back, and no text or line of the console changes on the way.
func FuzzChildCall(f *testing.F) {
	for _, text := range []string{"", "João 🫖", "a\x00b", `"\`, "\u2028", "12345678901234567890"} {
		f.Add(text)
	}
	pool := NewPool()
	f.Cleanup(pool.Close)
	echo := Script{Owner: 1, Source: `function handler(w) { console.log(w.payload.text); w.body = w.payload.text }`}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > maxLine {
			return
		}
		w := sample()
		w.Payload, _ = json.Marshal(map[string]string{"text": text})
		got, err := pool.Run(t.Context(), echo, w)
		require.NoError(t, err)
		require.Equal(t, text, string(got.Content))
		require.Equal(t, []string{text}, got.Console)
	})
}

// A child that has crashed may have written anything. The parent takes only a finished reply for a result.
func FuzzChildReply(f *testing.F) {
	var whole bytes.Buffer
	replies := gob.NewEncoder(&whole)
	require.NoError(f, replies.Encode(reply{Line: "hello"}))
	require.NoError(f, replies.Encode(reply{Done: true, Result: Result{Kind: Body, Content: []byte("sent")}}))
	f.Add(whole.Bytes())
	f.Add(whole.Bytes()[:whole.Len()-3])
	f.Add([]byte("fatal error: out of memory\n"))

	f.Fuzz(func(t *testing.T, written []byte) {
		p := process{calls: gob.NewEncoder(new(bytes.Buffer)), replies: gob.NewDecoder(bytes.NewReader(written))}
		got, err := p.exchange(call{})
		require.True(t, got.Done || err != nil)
		require.NotErrorIs(t, err, ErrBusy, "the script may have run, so the attempt counts")
		require.LessOrEqual(t, len(strings.Join(got.Result.Console, "")), len(written))
	})
}
