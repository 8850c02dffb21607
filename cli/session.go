package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/config"
)

// session is one run of a command that calls the API.
type session struct {
	cmd  *cobra.Command
	api  *client.Client
	out  io.Writer
	json bool
}

// calling makes cmd a client of the API: it adds --json, and gives run a session.
func calling(cmd *cobra.Command, run func(s session, args []string) error) *cobra.Command {
	wantsJSON := cmd.Flags().Bool("json", false, "print JSON, for scripts")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := config.Load()
		if err != nil {
			return err
		}
		api, err := client.New(cfg)
		if err != nil {
			return err
		}
		return run(session{cmd, api, cmd.OutOrStdout(), *wantsJSON}, args)
	}
	return cmd
}

func (s session) call(route string, body client.Object, answer any) error {
	return s.api.Call(s.cmd.Context(), route, body, answer)
}

// callExactly is call for an answer that holds users' JSON, whose large ids a float would round.
func (s session) callExactly(route string, body client.Object, answer any) error {
	var raw json.RawMessage
	if err := s.call(route, body, &raw); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder.Decode(answer)
}

// report makes one call and prints its answer: unchanged with --json, and otherwise through show.
func report[T any](s session, route string, body client.Object, show func(io.Writer, T)) error {
	var raw json.RawMessage
	if err := s.call(route, body, &raw); err != nil {
		return err
	}
	if s.json {
		_, err := fmt.Fprintln(s.out, terminal.OneLine(raw))
		return err
	}
	var answer T
	err := json.Unmarshal(raw, &answer)
	if err == nil {
		show(s.out, answer)
	}
	return err
}

// print writes the value with --json, and otherwise the sentence.
func (s session) print(value any, sentence string) {
	if s.json {
		terminal.PrintJSON(s.out, value)
	} else {
		fmt.Fprintln(s.out, sentence)
	}
}

// isRefusal reports that the API understood the request and said no, so that repeating it will not help.
func isRefusal(err error) bool {
	return is[*client.ProblemError](err) && !is[client.UnavailableError](err)
}

func hasStatus(err error, status int) bool {
	problem, refused := errors.AsType[*client.ProblemError](err)
	return refused && problem.Status == status
}
