package broker

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

const sample = `{"id":7,"ticket":9007199254740993,"attempt":2,"destination":"example.com:443"}`

var junk = []string{"", "hello", "null", "[]", "{}", `{"id":7}`, `{"id":7,"ticket":-1}`, `{"id":"7","ticket":1}`, `{"id":7,"ticket":1e30}`, sample[:20], sample + "x"}

func TestMessageIsToldFromJunk(t *testing.T) {
	m, ours := parseMessage([]byte(sample))
	require.True(t, ours)
	require.Equal(t, Message{ID: 7, Ticket: 1<<53 + 1, Attempt: 2, Destination: "example.com:443"}, m)

	for _, body := range junk {
		_, ours := parseMessage([]byte(body))
		require.False(t, ours, body)
	}
}

func FuzzMessage(f *testing.F) {
	for _, body := range append(junk, sample) {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		m, ours := parseMessage(body)
		if !ours {
			return
		}
		require.Positive(t, m.Ticket, "zero is the ticket of every row that was not admitted")
		written, err := json.Marshal(m)
		require.NoError(t, err)
		again, ours := parseMessage(written)
		require.True(t, ours)
		require.Equal(t, m, again)
	})
}
