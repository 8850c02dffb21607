package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// A batch is sent when it is full or, if the input is slow, after batchWait.
const (
	batchLines = wire.MaxBatch
	batchBytes = 1_000_000 // under what nginx lets through by default
	batchWait  = 200 * time.Millisecond
)

type inputLine struct {
	number int
	text   []byte
	err    error // ends the input
}

// upload sends JSON Lines, holding one batch at a time.
type upload struct {
	session
	common   client.Object
	progress *progress

	noun  string
	batch []inputLine // each text is already an item for the API
	bytes int
	due   <-chan time.Time

	accepted, refused int
	lastAccepted      int // the highest line number that was accepted
	saidWhyItWaits    bool
}

func sendLines(s session, common client.Object, name string) error {
	input, err := openText(s.cmd, name)
	if err != nil {
		return err
	}
	defer input.Close()
	lines, done := make(chan inputLine), make(chan struct{})
	defer close(done)
	go readLines(input, lines, done)

	u := upload{session: s, common: common, progress: s.newProgress()}
	u.progress.last = time.Now() // so that a short upload prints none
	err = u.run(lines)
	u.progress.clear()
	if !s.json {
		fmt.Fprintf(s.out, "Accepted %s.\n", terminal.Counted(u.accepted, "line"))
	}
	if err == nil && u.refused > 0 {
		return fmt.Errorf("refused %s", terminal.Counted(u.refused, "line"))
	}
	return err
}

func readLines(input io.Reader, lines chan<- inputLine, done <-chan struct{}) {
	defer close(lines)
	scanner := bufio.NewScanner(input)
	scanner.Buffer(make([]byte, 64<<10), maxInput)
	for number, more := 1, true; more; number++ {
		more = scanner.Scan()
		select {
		case lines <- inputLine{number, slices.Clone(bytes.TrimSpace(scanner.Bytes())), scanner.Err()}:
		case <-done:
			return
		}
	}
}

func (u *upload) run(lines <-chan inputLine) (err error) {
	for err == nil {
		select {
		case <-u.due:
			err = u.flush()
		case line, more := <-lines:
			switch {
			case !more:
				return u.flush()
			case line.err != nil:
				return errors.Join(u.flush(), fmt.Errorf("stopped reading at line %d: %w", line.number, line.err))
			case u.accepted+u.refused+len(u.batch) == 0 && opensDocument(line.text):
				return fmt.Errorf("line %d: this is one JSON value over many lines, not JSON Lines; "+
					"to send each item of a list, pipe it through: jq -c '.[]'", line.number)
			case len(line.text) > 0:
				err = u.add(line)
			}
		}
	}
	return err
}

// opensDocument recognises the first line of indented JSON. Some of its later lines would look like valid payloads.
func opensDocument(line []byte) bool {
	if len(line) == 0 {
		return false
	}
	last := len(line) - 1
	return bytes.ContainsAny(line[:1], "[{") && bytes.ContainsAny(line[last:], "[{,") && !json.Valid(line[:last])
}

func (u *upload) add(line inputLine) error {
	noun, item, err := u.parse(line)
	if err != nil {
		u.record(line.number, 0, err)
		return nil
	}
	if noun != u.noun || len(u.batch) == batchLines || u.bytes+len(item) > batchBytes {
		if err := u.flush(); err != nil {
			return err
		}
		u.noun = noun
	}
	if len(u.batch) == 0 {
		u.due = time.After(batchWait)
	}
	u.batch = append(u.batch, inputLine{number: line.number, text: item})
	u.bytes += len(item) + len(",")
	return nil
}

func (u *upload) parse(line inputLine) (noun string, item []byte, err error) {
	if _, err := checkJSON(line.text); err != nil {
		return "", nil, err
	}
	common := maps.Clone(u.common)
	if key := common["idempotency_key"]; key != nil {
		common["idempotency_key"] = fmt.Sprintf("%s:%d", key, line.number)
	}
	noun, request, err := newRequest(common, line.text)
	return noun, request.Encode(), err
}
