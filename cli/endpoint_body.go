package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
)

// fileValue is a field whose value is in a file, or on standard input for "-". With no name it is empty.
type fileValue struct {
	name    string
	trimmed bool // an editor ends a file with a line break, which is no part of a secret
}

var (
	asTextFile   = once(func(name string) (fileValue, error) { return fileValue{name: name}, nil })
	asSecretFile = once(func(name string) (fileValue, error) { return fileValue{name: name, trimmed: true}, nil })
)

func (f fileValue) read(cmd *cobra.Command) (string, error) {
	if f.name == "" {
		return "", nil
	}
	content, err := readAll(cmd, f.name)
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	switch {
	case err != nil:
		return "", err
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8, or a certificate or key as PEM", f.name)
	case strings.TrimSpace(text) == "":
		// Accepting it would clear the setting.
		return "", fmt.Errorf("%s is empty; to remove the setting, give '' instead of a file name", f.name)
	case f.trimmed:
		return strings.TrimSpace(text), nil
	default:
		return text, nil
	}
}

// endpointBody is the request for the flags that were given, with their files read. The id is empty for a new endpoint.
func (s session) endpointBody(f fields, id string) (client.Object, error) {
	given, err := readFiles(s.cmd, f.given)
	if err != nil {
		return nil, err
	}
	body, objects := client.Object{}, map[string]map[string]any{}
	for field, value := range given {
		object, part, isPart := strings.Cut(field, ".")
		switch {
		case !isPart:
			body[field] = value
		case given[object] != nil:
			return nil, usageError{fmt.Errorf("give --no-%s or the --%[1]s flags, not both", object)}
		case objects[object] == nil:
			objects[object] = map[string]any{part: value}
		default:
			objects[object][part] = value
		}
	}
	// The API replaces an object as a whole, so the parts without a flag are read and sent back.
	// Their secrets come masked, and the API keeps the stored value of a masked one.
	var saved map[string]any
	if id != "" && len(objects) > 0 {
		if err := s.call("GET /v1/endpoints/"+id, nil, &saved); err != nil {
			return nil, err
		}
	}
	for name, parts := range objects {
		whole := map[string]any{}
		old, _ := saved[name].(map[string]any)
		maps.Copy(whole, old)
		maps.Copy(whole, parts)
		body[name] = whole
	}
	return body, nil
}

func readFiles(cmd *cobra.Command, given client.Object) (client.Object, error) {
	read, inputTaken := maps.Clone(given), false
	for _, field := range slices.Sorted(maps.Keys(given)) {
		file, isFile := given[field].(fileValue)
		if !isFile {
			continue
		}
		if file.name == "-" && inputTaken {
			return nil, usageError{errors.New("only one flag can read standard input (-); give file names to the others")}
		}
		inputTaken = inputTaken || file.name == "-"
		text, err := file.read(cmd)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field, err)
		}
		read[field] = text
	}
	return read, nil
}
