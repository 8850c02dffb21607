package broker

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
)

// A quorum queue spends as much on a message as a consumer spends on a request. So when many rows are admitted at once,
// they travel several to a body, as a JSON array. Light traffic and retries keep a body each.
const (
	fewMessages = 8
	mostShares  = 4 // of one batch, each for a consumer
)

func bundleSize(messages, consumers int) int {
	if messages <= fewMessages {
		return 1
	}
	shares := min(max(consumers, 1), mostShares)
	return (min(messages, maxBatch) + shares - 1) / shares
}

func encode(messages []Message, perBody int) (bodies [][]byte, err error) {
	for bundle := range slices.Chunk(messages, perBody) {
		var content any = bundle
		if len(bundle) == 1 {
			content = bundle[0]
		}
		body, err := json.Marshal(content)
		if err != nil {
			return nil, err
		}
		bodies = append(bodies, body)
	}
	return bodies, nil
}

// decode gives nothing for a body that is not ours.
func decode(body []byte) (messages []Message) {
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	if json.Unmarshal(body, &messages) != nil || slices.ContainsFunc(messages, func(m Message) bool { return m.Ticket <= 0 }) {
		return nil
	}
	return messages
}
