package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
)

// forEach acts on each id in turn. It goes on when the API refuses one id, and stops at any other error.
func forEach(noun string, args []string, act func(id string) error) error {
	ids := make([]string, len(args))
	for i, arg := range args {
		var err error
		if ids[i], err = parseID(arg); err != nil {
			return usageError{err}
		}
	}
	var failures []error
	for _, id := range ids {
		err := act(id)
		if err == nil {
			continue
		}
		if problem, ok := errors.AsType[*client.ProblemError](err); ok && problem.Status == http.StatusNotFound {
			problem.Detail = fmt.Sprintf("there is no %s %s", noun, id)
		} else if len(ids) > 1 {
			err = fmt.Errorf("%s %s: %w", noun, id, err)
		}
		failures = append(failures, err)
		if !isRefusal(err) {
			break
		}
	}
	return errors.Join(failures...)
}

func parseID(text string) (string, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(text), "#"), 10, 64)
	if err != nil || id < 1 {
		return "", fmt.Errorf("%q is not an id; give the number that a list shows in the column ID", text)
	}
	return strconv.FormatInt(id, 10), nil
}

// deleteCommand deletes the keys or the endpoints with the given ids. done is the verb of its output, such as "Revoked".
func deleteCommand(name, short, noun, done string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name + " ID...",
		Short:   short,
		Example: fmt.Sprintf("  hookqueue %s %s 3", noun, name),
		Args:    arguments(1, many),
	}
	return calling(cmd, func(s session, ids []string) error {
		return forEach(noun, ids, func(id string) error {
			err := s.call("DELETE /v1/"+noun+"s/"+id, nil, nil)
			if err == nil {
				s.print(map[string]any{"id": json.Number(id)}, done+" "+noun+" "+id+".")
			}
			return err
		})
	})
}
