package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
)

type parser struct{ problems []error }

func (p *parser) refuse(name string, problem error) {
	p.problems = append(p.problems, &Error{name, problem})
}

// read parses one setting. With neither a value nor a fallback it is the zero value.
func read[T any](p *parser, name, value, fallback string, parse func(string) (T, error)) (parsed T) {
	if value = cmp.Or(tidy(value), fallback); value == "" {
		return parsed
	}
	parsed, err := parse(value)
	if err != nil {
		p.refuse(name, err)
	}
	return parsed
}

// readSecret is read for a setting that may be given directly, or in the file that NAME_FILE names.
func readSecret[T any](p *parser, name, value, file string, parse func(string) (T, error)) T {
	saved := read(p, name+"_FILE", file, "", func(path string) (string, error) {
		if tidy(value) != "" {
			return "", fmt.Errorf("is set, and so is %s%s; keep one", prefix, name)
		}
		content, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
		if err != nil {
			return "", fmt.Errorf("must name a readable file: %w", errors.Unwrap(err))
		}
		if tidy(string(content)) == "" {
			return "", errors.New("names an empty file; write the value into it")
		}
		return string(content), nil
	})
	return read(p, name, cmp.Or(saved, value), "", parse)
}

// tidy drops what editors and env files leave around a value.
func tidy(value string) string {
	value = strings.TrimSpace(strings.TrimPrefix(value, "\ufeff"))
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return value[1:last]
	}
	return value
}
