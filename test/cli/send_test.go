package cli_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/hookqueue/hookqueue/test/rig"
)

const awkward = `{"z":1, "a":"<&> é😀","n":18446744073709551617,"p":1.10}`

// saved gives a text as editors and shells save it.
func saved(t *testing.T, clean string) []string {
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	forms := []string{clean, strings.TrimSpace(clean), windows, "\ufeff" + windows, "\n \n" + clean + "\n\n"}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		require.NoError(t, err)
		forms = append(forms, wide)
	}
	return forms
}

func TestAPayloadArrivesUnchangedHoweverItsFileWasSaved(t *testing.T) {
	sh, receiver := serving(t), rig.NewReceiver(t)
	payload := "{\n\t\"data\": " + awkward + "\n}"

	for _, content := range saved(t, payload+"\n") {
		require.Contains(t, sh.ok("send", "--url", receiver.URL, sh.file("payload.json", content)), "Accepted webhook")
		require.Equal(t, payload, receiver.Next(t).Payload)
	}
	sh.piping(payload).ok("send", "--url", receiver.URL)
	require.Equal(t, payload, receiver.Next(t).Payload)
}

func TestLinesArriveUnchangedHoweverTheirFileWasSaved(t *testing.T) {
	sh, receiver := serving(t), rig.NewReceiver(t)

	for _, content := range saved(t, awkward+"\n\n[1,  2]\n") {
		require.Equal(t, "Accepted 2 lines.\n", sh.ok("send", "--url", receiver.URL, sh.file("export.JSONL", content)))
		require.ElementsMatch(t, []string{awkward, "[1,  2]"}, []string{receiver.Next(t).Payload, receiver.Next(t).Payload})
	}
}

func TestSendPassesItsOptionsOn(t *testing.T) {
	sh, receiver := serving(t), rig.NewReceiver(t)

	id := sh.send(receiver.URL, "1", "--header", "X-Site: a:b", "--idempotency-key", "once")
	require.Equal(t, "a:b", receiver.Next(t).Header.Get("X-Site"))
	require.Equal(t, id, sh.send(receiver.URL, "1", "--header", "X-Site: a:b", "--idempotency-key", "once"))

	held := sh.send(receiver.URL, "1", "--deliver-at", "2d", "--ordering-key", "order-7")
	require.WithinDuration(t, time.Now().Add(48*time.Hour), sh.api.Webhook(t, held).NextAttemptAt, time.Minute)
	require.Equal(t, 1, sh.Count(t, "ordering_key = 'order-7'"))
}

func TestARequestsTimeMayBeWrittenAsDatabasesAndPHPDo(t *testing.T) {
	sh, url := serving(t), rig.NewReceiver(t).URL
	request := func(at string) shell {
		return sh.piping(`{"url": "` + url + `", "payload": 1, "deliver_at": "` + at + `"}`)
	}
	for _, at := range []string{"2037-01-31 09:00:00Z", "2037-01-31T14:30:00+0530", " 2037-01-31 06:00:00.000-03"} {
		id := answer[rig.Webhook](request(at), "send").ID
		require.Equal(t, time.Date(2037, 1, 31, 9, 0, 0, 0, time.UTC), sh.api.Webhook(t, id).NextAttemptAt.UTC(), at)
	}
	request("2037-01-31 09:00:00").fails(1, "deliver_at must be a time with its zone", "send")
}

func TestABadLineIsNamedAndItsNeighboursAreSent(t *testing.T) {
	sh, receiver := serving(t, settings{"MAX_PAYLOAD": "1KiB"}), rig.NewReceiver(t)
	sh.ok("endpoint", "create", "--url", receiver.URL)
	request := func(rest string) string { return `{"url": "` + receiver.URL + `", ` + rest + `}` }
	lines := []string{
		request(`"payload": ` + awkward),
		"",
		`{"url": "cut`,
		`{"url": "no scheme", "payload": 1}`,
		`{"user_id": 42}`,
		request("\"payload\": \"caf\xe9\""),
		request(`"payload": "` + strings.Repeat("x", 17<<20) + `"`),
		request(`"payload": 1, "delivr_at": 2`),
		request(`"payload": "last"`),
		`{"type": "order.paid", "payload": [1,  2]}`,
	}

	stdout, stderr := sh.piping(strings.Join(lines, "\n")).exits(1, "send", "--lines", "--json")

	for _, want := range []string{"line 3: not JSON", "line 4: url", "line 5: no destination", "line 6: not UTF-8", "line 7: ", "line 8: ", "refused 6 lines"} {
		require.Contains(t, stderr, want)
	}
	accepted := map[int]bool{}
	for line := range strings.Lines(stdout) {
		result := decode[struct{ Line, ID int }](t, line)
		accepted[result.Line] = result.ID > 0
	}
	require.Equal(t, map[int]bool{1: true, 3: false, 4: false, 5: false, 6: false, 7: false, 8: false, 9: true, 10: true}, accepted)
	require.ElementsMatch(t, []string{awkward, `"last"`, "[1,  2]"}, []string{receiver.Next(t).Payload, receiver.Next(t).Payload, receiver.Next(t).Payload})
}

func TestABadPayloadSendsNothingAndSaysWhy(t *testing.T) {
	sh, url := serving(t), rig.NewReceiver(t).URL
	for input, want := range map[string]string{
		"\n":                           "is empty",
		"{\n \"a\": 1,\n}\n":           "line 3: not JSON at column 1: a comma",
		"{\n \"a\": \"caf\xe9\"\n}":    "line 2: not UTF-8",
		"{\"a\": 1}\n{\"a\": 2}\n":     "add --lines",
		`1, "url": "` + url + `/else"`: "line 1: not JSON",
	} {
		sh.piping(input).fails(1, want, "send", "--url", url)
	}
	sh.piping("[\n  {\"a\": 1},\n  {\"a\": 2}\n]\n").fails(1, "line 1: this is one JSON value", "send", "--url", url, "--lines")
	sh.fails(1, "absent.json", "send", "--url", url, "absent.json")
	sh.fails(2, "--url", "send", url)
	require.Zero(t, sh.Count(t, "TRUE"))
}

func TestALargeFileGoesInBatchesAndCanBeSentAgainWithoutDoubles(t *testing.T) {
	sh, url := serving(t), rig.NewReceiver(t).URL
	large := strings.Repeat(`"`+strings.Repeat("x", 900_000)+"\"\n", 20)
	file := sh.file("users.jsonl", numbered(2500)+large)

	for range 2 {
		require.Equal(t, "Accepted 2,520 lines.\n",
			sh.ok("send", "--url", url, "--deliver-at", "2037-01-01", "--idempotency-key", "import", file))
	}

	require.Equal(t, 2520, sh.Count(t, "TRUE"))
	require.Equal(t, 1, sh.Count(t, `idempotency_key = 'import:1001' AND payload = '{"n": 1001}'`))
}

func TestLinesThatTrickleAreSentAsTheyComeUntilAnInterrupt(t *testing.T) {
	sh, receiver := serving(t), rig.NewReceiver(t)
	cmd, err := rig.Command(sh.Settings, "send", "--url", receiver.URL, "--lines")
	require.NoError(t, err)
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	process, err := rig.Spawn(cmd)
	require.NoError(t, err)
	defer process.Kill()

	for _, payload := range []string{`{"n": 1}`, `{"n": 2}`} {
		fmt.Fprintln(input, payload)
		require.Equal(t, payload, receiver.Next(t).Payload)
	}
	process.Signal(syscall.SIGINT)

	code, err := process.Wait(rig.Patience)
	require.NoError(t, err)
	require.Equal(t, 1, code)
	require.Contains(t, process.Log(), "interrupted")
}
