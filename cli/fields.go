package cli

import (
	"encoding/json"
	"errors"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
)

// fields turns a command's flags into a request. Only the flags that were given appear in it.
type fields struct {
	cmd   *cobra.Command
	given client.Object
}

// fieldParser reads a flag's text. For a flag that is repeated, soFar is what it gave the last time.
type fieldParser func(text string, soFar any) (any, error)

func newFields(cmd *cobra.Command) fields {
	cmd.Flags().SortFlags = false
	return fields{cmd, client.Object{}}
}

func (f fields) add(flag, field string, parse fieldParser, usage string) {
	f.cmd.Flags().Func(flag, usage, func(text string) (err error) {
		f.given[field], err = parse(text, f.given[field])
		return err
	})
}

// query gives the fields as the query of a URL. It takes only texts, ids and lists of texts.
func (f fields) query() url.Values {
	query := url.Values{}
	for name, value := range f.given {
		switch value := value.(type) {
		case []string:
			query[name] = value
		case json.Number:
			query.Set(name, value.String())
		case string:
			query.Set(name, value)
		}
	}
	return query
}

// addSwitch adds a flag that is true by itself, and false as --flag=false.
func (f fields) addSwitch(flag, field, usage string) {
	f.cmd.Flags().BoolFunc(flag, usage, func(text string) (err error) {
		if f.given[field], err = strconv.ParseBool(text); err != nil {
			return errors.New("it must be true or false")
		}
		return nil
	})
}
