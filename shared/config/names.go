package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/kelseyhightower/envconfig"
)

const prefix = "HOOKQUEUE_"

// notOurs are the WordPress plugin's constants, which may share an env file, and what Kubernetes sets for a service named hookqueue.
var notOurs = regexp.MustCompile(`^(TOKEN|SHARED_DATABASE|(\w+_)?(SERVICE_HOST|SERVICE_PORT\w*|PORT_\d+_\w+))=|^(\w+_)?PORT=tcp://`)

// checkNames refuses misspelt settings, which would otherwise be silently ignored.
func checkNames() error {
	var listing strings.Builder
	if err := envconfig.Usagef("hookqueue", &settings{}, &listing, "{{range .}}{{usage_key .}} {{end}}"); err != nil {
		return err
	}
	known := strings.Fields(listing.String())
	var problems []error
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		setting, ours := strings.CutPrefix(variable, prefix)
		if !ours || slices.Contains(known, name) || notOurs.MatchString(setting) {
			continue
		}
		upper := strings.ToUpper(name)
		nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(upper, a), distance(upper, b)) })
		problems = append(problems, &Error{name[len(prefix):], fmt.Errorf("is not a setting; did you mean %s?", nearest)})
	}
	return errors.Join(problems...)
}

// distance counts the pairs of neighbouring letters that only one of the names has.
func distance(a, b string) (n int) {
	for _, pair := range [][2]string{{a, b}, {b, a}} {
		for i := range len(pair[0]) - 1 {
			if !strings.Contains(pair[1], pair[0][i:i+2]) {
				n++
			}
		}
	}
	return n
}
