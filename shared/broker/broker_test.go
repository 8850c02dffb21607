package broker

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/batch"
)

const sample = `{"id":7,"ticket":9007199254740993,"attempt":2,"destination":"example.com:443"}`

var junk = []string{"", "hello", "null", "[]", "{}", `{"id":7}`, `{"id":7,"ticket":-1}`, `{"id":"7","ticket":1}`, `{"id":7,"ticket":1e30}`, sample[:20], sample + "x", "[1]", "[" + sample + ",{}]"}

func TestMessageIsToldFromJunk(t *testing.T) {
	m := Message{ID: 7, Ticket: 1<<53 + 1, Attempt: 2, Destination: "example.com:443"}
	require.Equal(t, []Message{m}, decode([]byte(sample)))
	require.Equal(t, []Message{m, m}, decode([]byte("["+sample+", "+sample+"]")))

	for _, body := range junk {
		require.Empty(t, decode([]byte(body)), body)
	}
}

func TestOnlyManyMessagesShareABody(t *testing.T) {
	type load struct{ messages, consumers int }
	for l, want := range map[load]int{{1, 1}: 1, {8, 1}: 8, {9, 0}: 1, {9, 2}: 2, {100, 1}: 1, {100, 3}: 3, {100, 50}: 4, {1000, 1}: 4, {1000, 50}: 16} {
		messages := make([]Message, l.messages)
		for i := range messages {
			messages[i] = Message{ID: int64(i), Ticket: 1}
		}
		bodies, err := encode(messages, bundleSize(l.messages, l.consumers))
		require.NoError(t, err)
		require.Len(t, bodies, want, l)
		require.Equal(t, messages, slices.Concat(batch.Map(bodies, decode)...))
	}
}

func FuzzMessage(f *testing.F) {
	for _, body := range append(junk, sample, "["+sample+"]") {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		messages := decode(body)
		if len(messages) == 0 {
			return
		}
		for _, m := range messages {
			require.Positive(t, m.Ticket, "zero is the ticket of every row that was not admitted")
		}
		again, err := encode(messages, len(messages))
		require.NoError(t, err)
		require.Equal(t, messages, decode(again[0]))
	})
}
