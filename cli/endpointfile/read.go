// Package endpointfile reads and writes the file of `endpoint apply` and `endpoint export`. The engine judges the settings.
package endpointfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// File is the endpoints as the API takes them, and the line of each part.
type File struct {
	Endpoints       []any
	Tenant          string                     // named once for all of them, if at all
	lines           map[string]int             // by a path such as endpoints[2].oauth2.client_id
	fromEnvironment map[string]map[string]bool // by an endpoint's name, and then by setting
}

// FromEnvironment reports that a variable gave a part of an endpoint's setting, which may therefore be a secret.
func (f File) FromEnvironment(endpoint, setting string) bool {
	return f.fromEnvironment[endpoint][setting]
}

// Line gives the line of a path that the API refused. If the file lacks that field, it gives its parent's line, or zero.
func (f File) Line(path string) int {
	for f.lines[path] == 0 && strings.Contains(path, ".") {
		path = path[:strings.LastIndex(path, ".")]
	}
	return f.lines[path]
}

// Read takes YAML or JSON, and fills in ${NAME} from getenv. Its errors give the line, and quote no value.
func Read(text []byte, getenv func(name string) string) (File, error) {
	root, err := parse(text)
	if err != nil {
		return File{}, err
	}
	top, err := topFields(root)
	if err != nil {
		return File{}, err
	}
	list, err := findList(root, top)
	if err != nil {
		return File{}, err
	}
	f := File{Endpoints: []any{}, lines: map[string]int{}, fromEnvironment: map[string]map[string]bool{}}
	for i, item := range list.Content {
		if resolved(item).Kind != yaml.MappingNode {
			return File{}, at(item, "an endpoint must have fields, such as name: and url:")
		}
		r := reader{getenv: getenv, lines: f.lines, fromEnvironment: map[string]bool{}}
		endpoint, err := r.value(item, place{path: fmt.Sprintf("endpoints[%d]", i)})
		if err != nil {
			return File{}, err
		}
		f.Endpoints = append(f.Endpoints, endpoint)
		for field, value := range endpoint.(map[string]any) {
			if strings.EqualFold(field, "name") {
				f.fromEnvironment[strings.TrimSpace(fmt.Sprint(value))] = r.fromEnvironment
			}
		}
	}
	err = f.readTenant(top, getenv)
	return f, err
}

// readTenant also notes the line to report if the API refuses the tenant: the top-level one, or the first endpoint's.
func (f *File) readTenant(top map[string]yaml.Node, getenv func(name string) string) error {
	n, named := top["tenant"]
	if !named {
		f.lines["tenant"] = f.lines["endpoints[0].tenant"]
		return nil
	}
	r := reader{getenv: getenv, lines: f.lines, fromEnvironment: map[string]bool{}}
	value, err := r.value(&n, place{path: "tenant", field: "tenant"})
	f.Tenant, _ = value.(string)
	if err == nil && strings.TrimSpace(f.Tenant) == "" {
		return at(&n, "tenant must be an id, such as acme")
	}
	return err
}

func topFields(root *yaml.Node) (map[string]yaml.Node, error) {
	var top map[string]yaml.Node
	if root.Decode(&top) != nil {
		return nil, at(root, "the file must start with endpoints:, and then a list")
	}
	for _, name := range slices.Sorted(maps.Keys(top)) {
		if name != "endpoints" && name != "tenant" && !strings.HasPrefix(name, "x-") {
			return nil, at(keyNode(root, name), "%.60q is not known here; the file must have endpoints:, and then a list", name)
		}
	}
	return top, nil
}

func findList(root *yaml.Node, top map[string]yaml.Node) (*yaml.Node, error) {
	list := resolved(new(top["endpoints"]))
	if list.Kind != yaml.SequenceNode {
		return nil, at(keyNode(root, "endpoints"), "endpoints must be a list, with a - before each; for none, write endpoints: []")
	}
	return list, nil
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// keyNode finds where a field's name stands. For a field that was merged in, it gives the mapping itself.
func keyNode(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[0]
		}
	}
	return mapping
}

func at(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}
