package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// maxInput limits one payload or line. It is the highest value that HOOKQUEUE_MAX_PAYLOAD allows.
const maxInput = 64 << 20

// openText reads a file, or standard input for "-", as UTF-8 without a byte-order mark.
// It reads through a pipe, so that Ctrl-C ends a read that waits.
func openText(cmd *cobra.Command, name string) (io.ReadCloser, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil { //nolint:gosec // The user names the file.
			return nil, err
		}
	}
	if isTerminal(file) {
		cmd.PrintErrln("Reading what you type; end it with Ctrl-D.")
	}
	reader, writer := io.Pipe()
	stop := context.AfterFunc(cmd.Context(), func() { writer.CloseWithError(cmd.Context().Err()) })
	go func() {
		defer stop()
		defer file.Close()
		_, err := io.Copy(writer, transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
		writer.CloseWithError(err)
	}()
	return reader, nil
}

func readAll(cmd *cobra.Command, name string) ([]byte, error) {
	input, err := openText(cmd, name)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	text, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	if len(text) > maxInput {
		return nil, fmt.Errorf("the input is over %d MiB; to send a file of JSON Lines, use 'hookqueue send --lines'", maxInput>>20)
	}
	return text, err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// checkJSON says what is wrong with a text, and on which of its lines.
func checkJSON(text []byte) (line int, err error) {
	for i, one := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(one) || bytes.IndexByte(one, 0) >= 0 {
			return i + 1, errors.New("not UTF-8; save the file as UTF-8")
		}
	}
	if line, column, cause := webhook.SyntaxFault(text); cause != "" {
		return line, fmt.Errorf("not JSON at column %d: %s", column, cause)
	}
	return 0, nil
}
