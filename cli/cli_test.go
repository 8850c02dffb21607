package cli

import (
	"regexp"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestEveryCommandHasAnExampleWithFlagsThatExist(t *testing.T) {
	flags := regexp.MustCompile(` --([a-z0-9-]+)`)
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		for _, subcommand := range cmd.Commands() {
			check(subcommand)
		}
		if !cmd.HasSubCommands() {
			assert.Contains(t, cmd.Example, cmd.CommandPath())
		}
		for _, flag := range flags.FindAllStringSubmatch(cmd.Example, -1) {
			assert.NotNil(t, cmd.Flag(flag[1]), "%s has no --%s", cmd.CommandPath(), flag[1])
		}
	}
	check(rootCommand())
}
