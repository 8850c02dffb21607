package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// suggest offers searches to somebody who knows a value, such as 42, but not its path in the payload.
// The paths come from a sample of webhooks: first those that hold the value, then those named like the one asked for.
func suggest(sample []webhook.Webhook, asked, value string) []string {
	name := strings.ToLower(asked[strings.LastIndexByte(asked, '.')+1:])
	if asked == "" {
		name = likelyName(value)
	}
	scores := map[string]int{}
	for _, hook := range sample {
		eachLeaf("", webhook.Decode(hook.Payload), func(path string, leaf any) {
			switch {
			case path == asked || path == "":
			case fmt.Sprint(leaf) == value:
				scores[path] += len(sample) + 1
			case name != "" && strings.HasSuffix(strings.ToLower(path), name):
				scores[path]++
			}
		})
	}
	paths := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(scores[b]-scores[a], strings.Compare(a, b)) })
	paths = paths[:min(len(paths), glance)]
	for i := range paths {
		paths[i] += "=" + value
	}
	return paths
}

func likelyName(value string) string {
	switch {
	case strings.Contains(value, "@"):
		return "email"
	case strings.ContainsAny(value, "./"):
		return ""
	default:
		return "id"
	}
}

// eachLeaf visits the values that a search can name.
func eachLeaf(path string, value any, visit func(path string, leaf any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if key != "" && !strings.ContainsAny(key, ` ."\[]=/?`) {
				eachLeaf(strings.TrimPrefix(path+"."+key, "."), inner, visit)
			}
		}
	case []any:
		if len(value) > 0 {
			eachLeaf(path+"[0]", value[0], visit)
		}
	default:
		visit(path, value)
	}
}
