package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func catalogueCommand() *cobra.Command {
	return parent("event-type", "Manage the catalogue of event types",
		"The catalogue lists the event types that you published or described. Portal visitors choose their types from it.",
		typeList(), typeDescribe(), typeForget())
}

func typeList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the event types",
		Example: `  hookqueue event-type list
  hookqueue event-type list --json    # with the complete examples`,
		Args: arguments(0, 0),
	}
	narrow := tenantFlag(cmd, "show the catalogue of the tenant with this `id`")
	return calling(cmd, func(s session, _ []string) error {
		if err := s.checkTenant(narrow.tenant()); err != nil {
			return err
		}
		return listing[wire.EventType]{
			path: "/v1/event-types", query: narrow.query(),
			header: []any{"TYPE", "DESCRIPTION", "EXAMPLE"},
			row: func(t wire.EventType) []any {
				return []any{t.Type, terminal.Clip(t.Description, 50), terminal.Clip(exampleText(t), 60)}
			},
			none: "No types yet; publish an event, or add one with: hookqueue event-type describe TYPE --description TEXT",
		}.print(s)
	})
}

func exampleText(t wire.EventType) string {
	switch example := terminal.OneLine(t.Example); {
	case t.ExampleEventID != 0:
		return fmt.Sprintf("(event %d) %s", t.ExampleEventID, example)
	case example == "null":
		return ""
	default:
		return example
	}
}

func typeDescribe() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "describe TYPE",
		Short: "Set a type's description or example",
		Long: `Set a type's description, its example, or both. To remove one, use --description '' or --example null.

Portal visitors see both, so do not put a real person's data in an example.
Without --tenant, every tenant sees them.`,
		Example: `  hookqueue event-type describe order.paid --description 'A customer has paid.' --example '{"order_id": 7}'
  hookqueue event-type describe order.paid --tenant acme --example-file order.json`,
		Args: arguments(1, 1),
	}
	f := tenantFlag(cmd, "only for the tenant with this `id`")
	f.add("description", "description", asText, "a `text` that explains the type")
	f.add("example", "example", asJSON, "an example payload, as `JSON`")
	file := cmd.Flags().String("example-file", "", "read the example from this `file`")
	cmd.MarkFlagsOneRequired("description", "example", "example-file")
	cmd.MarkFlagsMutuallyExclusive("example", "example-file")
	return calling(cmd, func(s session, args []string) error {
		path, err := typePath(args[0])
		if err == nil && cmd.Flags().Changed("example-file") {
			f.given["example"], err = readExample(cmd, *file)
		}
		if err != nil {
			return err
		}
		return report(s, "PUT "+path, f.given, func(out io.Writer, described wire.EventType) {
			t := terminal.NewTable(out)
			t.Field("Type", described.Type)
			t.Field("Description", described.Description)
			t.Field("Example", exampleText(described))
			t.Flush()
		})
	})
}

func readExample(cmd *cobra.Command, name string) (json.RawMessage, error) {
	content, err := readAll(cmd, name)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	if line, err := checkJSON([]byte(text)); err != nil {
		return nil, fmt.Errorf("%s: line %d: %w", name, line, err)
	}
	return json.RawMessage(strings.TrimSpace(text)), nil
}

func typeForget() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "forget TYPE",
		Short:   "Delete a type's description and example",
		Long:    "Delete a type's description and example. The type stays in the catalogue while events of that type exist.",
		Example: "  hookqueue event-type forget order.paid",
		Args:    arguments(1, 1),
	}
	narrow := tenantFlag(cmd, "delete what was set for the tenant with this `id`")
	return calling(cmd, func(s session, args []string) error {
		path, err := typePath(args[0])
		if err != nil {
			return err
		}
		err = s.call("DELETE "+path+"?"+narrow.query().Encode(), nil, nil)
		if hasStatus(err, http.StatusNotFound) {
			undescribed := errors.New("that type has no description; if you described it with --tenant, give the same --tenant")
			return cmp.Or(s.checkTenant(narrow.tenant()), undescribed)
		}
		if err == nil {
			s.print(map[string]any{"type": args[0]}, "Deleted the description and the example of "+terminal.Printable(args[0])+".")
		}
		return err
	})
}

func typePath(name string) (string, error) {
	if err := webhook.CheckEventType(name); err != nil {
		return "", usageError{fmt.Errorf("the type %w", err)}
	}
	return "/v1/event-types/" + url.PathEscape(name), nil
}
