package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// filterFlags adds the filters that list, retry, cancel and erase share.
func filterFlags(cmd *cobra.Command) fields {
	f := newFields(cmd)
	f.add("status", "status", asFilledText, "only this `status`: pending, processing, completed or failed")
	f.add("url", "url", asFilledText, "only URLs that contain this `text`")
	f.add("endpoint", "endpoint_id", asID, "only the endpoint with this `id`")
	f.add("reason", "reason", asFilledText, "only webhooks that ended for this `reason`, such as attempts_exhausted or gone")
	f.add("status-code", "status_code", asStatusCode, "only webhooks whose last response had this HTTP `status`, such as 500")
	f.addSharedFilters()
	return f
}

// addSharedFilters adds the filters that apply to both webhooks and events.
func (f fields) addSharedFilters() {
	f.add("value", "value", asFilledText, "only payloads that have this whole `value` in any field; ignores letter case")
	f.add("payload", "payload", asConditions, "only payloads with this `path=value`, such as data.user_id=42; can be repeated")
	f.add("event-type", "event_type", asFilledText, "only events of this `type`")
	f.addPeriod()
	f.addTenant(onlyTenant)
}

func (f fields) addPeriod() {
	f.add("since", "since", asPast, "only those created since this `time`, such as 2h, 7d or 2026-03-31")
	f.add("until", "until", asPast, "only those created before this `time`")
}

func limitFlag(cmd *cobra.Command) *uint32 {
	return cmd.Flags().Uint32("limit", 50, "show at most this `number`; 0 for all")
}

// takeValue reads a list's argument as --value.
func takeValue(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if err := cmd.Flags().Set("value", args[0]); err != nil {
		return usageError{err}
	}
	return nil
}

// valueHint is for a search that found nothing.
func valueHint(filters fields) string {
	switch value, _ := filters.given["value"].(string); {
	case strings.Contains(value, "="):
		return " To search by path=value, use --payload. To search all fields, give only the value."
	case value != "":
		return " The whole value must match: 42 does not find 421."
	default:
		return ""
	}
}
