package textfile

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// maxQuoted is the length of the longest value that a message repeats. A longer one may be a secret.
const maxQuoted = 5

// findMismatches lists the unknown keys and the values of the wrong type that keep
// a document from being decoded into target. It words them without the names of Go's types.
func findMismatches(document *yaml.Node, target reflect.Type) []string {
	c := typeChecker{checked: map[typedNode]bool{}}
	for _, root := range document.Content {
		c.check(root, target)
	}
	return c.problems
}

type typedNode struct {
	node   *yaml.Node
	target reflect.Type
}

type typeChecker struct {
	checked  map[typedNode]bool // aliases may lead to a node many times, or in a circle
	problems []string
}

func (c *typeChecker) check(node *yaml.Node, target reflect.Type) {
	node = cmp.Or(node.Alias, node)
	for target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	if c.checked[typedNode{node, target}] {
		return
	}
	c.checked[typedNode{node, target}] = true

	kind := target.Kind()
	decodesItself := target == reflect.TypeFor[yaml.Node]() || reflect.PointerTo(target).Implements(reflect.TypeFor[yaml.Unmarshaler]())
	switch {
	case kind == reflect.Interface || decodesItself:
	case node.Kind == yaml.SequenceNode && kind == reflect.Slice:
		for _, item := range node.Content {
			c.check(item, target.Elem())
		}
	case node.Kind == yaml.MappingNode && (kind == reflect.Struct || kind == reflect.Map):
		for pair := range slices.Chunk(node.Content, 2) {
			c.checkMember(pair[0], pair[1], target)
		}
	case node.Decode(reflect.New(target).Interface()) != nil:
		c.report(node, "found %s; want %s", describeNode(node), describeType(target))
	}
}

// checkMember checks one key and its value, of a mapping that is decoded into a struct or a map.
func (c *typeChecker) checkMember(key, value *yaml.Node, target reflect.Type) {
	key = cmp.Or(key.Alias, key)
	isMerge := key.ShortTag() == "!!merge"
	switch {
	case isMerge && value.Kind == yaml.SequenceNode:
		c.check(value, reflect.SliceOf(target))
	case isMerge:
		c.check(value, target)
	case key.Kind != yaml.ScalarNode:
		c.report(key, "found %s; want a key", describeNode(key))
	case target.Kind() == reflect.Map:
		c.check(key, target.Key())
		c.check(value, target.Elem())
	default:
		if field := Keys(target)[key.Value]; field != nil {
			c.check(value, field)
		} else {
			c.report(key, "unknown key %q%s", key.Value, suggest.Hint(key.Value, slices.Sorted(maps.Keys(Keys(target)))))
		}
	}
}

func (c *typeChecker) report(node *yaml.Node, format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf("line %d: ", node.Line)+fmt.Sprintf(format, args...))
}

// Keys returns the YAML keys of a struct, with the types of the fields that they fill.
func Keys(structType reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for field := range structType.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case name == "-" || !field.IsExported() && !field.Anonymous:
		case strings.Contains(options, "inline") && field.Type.Kind() == reflect.Struct:
			maps.Copy(keys, Keys(field.Type))
		default:
			keys[cmp.Or(name, strings.ToLower(field.Name))] = field.Type
		}
	}
	return keys
}

func describeNode(node *yaml.Node) string {
	switch node.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "a mapping"
	}
	isText := node.ShortTag() == "!!str"
	isShort := len(node.Value) <= maxQuoted && !strings.ContainsFunc(node.Value, unicode.IsControl)
	switch {
	case isText && isShort:
		return "the text `" + node.Value + "`"
	case isText:
		return "text"
	case isShort:
		return "the value `" + node.Value + "`"
	}
	return "a single value"
}

func describeType(target reflect.Type) string {
	if target == reflect.TypeFor[time.Duration]() {
		return "a duration, such as 30s"
	}
	switch target.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "a mapping"
	}
	return "a number"
}
