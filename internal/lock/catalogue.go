// Package lock records what a server offers, and sorts the changes between two
// such records by whether they break a client.
package lock

import (
	"fmt"
	"maps"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/schema/compat"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Catalogue is what a server offers in one revision.
type Catalogue struct {
	Revision spec.Revision
	// offer holds capabilities, instructions, and each list as an object of items by name.
	offer jsonval.Object
}

// New makes a catalogue. greeting is the result of initialize or server/discover, and
// lists holds the items of each list under its member's name, such as "tools".
func New(rev spec.Revision, greeting any, lists map[string][]any) (*Catalogue, error) {
	offer := jsonval.Object{"capabilities": jsonval.Clone(jsonval.Map(greeting, "capabilities"))}
	if text := jsonval.String(greeting, "instructions"); text != "" {
		offer["instructions"] = text
	}
	for _, list := range spec.Lists() {
		groups := map[string][]jsonval.Object{}
		for _, item := range lists[list.Member] {
			name, ok := jsonval.Get(item, list.Key).(string)
			if !ok {
				return nil, fmt.Errorf("%s gave an item without a %s: %s", list.Method, list.Key, jsonval.Show(item))
			}
			groups[name] = append(groups[name], stablePart(list, jsonval.Map(item)))
		}
		offer[list.Member] = byName(groups)
	}
	return &Catalogue{Revision: rev, offer: offer}, nil
}

// Summary counts what the catalogue holds, in words.
func (c *Catalogue) Summary() string {
	count := func(member string) int { return len(jsonval.Map(c.offer, member)) }
	return fmt.Sprintf("revision %s, tools %d, prompts %d, resources %d, templates %d",
		c.Revision, count("tools"), count("prompts"), count("resources"), count("resourceTemplates"))
}

// Growth compares what the lists of tools cost a model.
type Growth struct {
	Before int `json:"before"`
	After  int `json:"after"`
}

// TokenGrowth takes nil for a lock that does not exist yet.
func TokenGrowth(locked, live *Catalogue) *Growth {
	return &Growth{locked.toolTokens(), live.toolTokens()}
}

func (c *Catalogue) toolTokens() int {
	if c == nil {
		return 0
	}
	var tools []any
	for name, tool := range jsonval.Map(c.offer, "tools") {
		tools = append(tools, client.With(jsonval.Map(tool), "name", name))
	}
	return report.CountTokens(tools).Total
}

// Text is a line for a terminal, or "" if the cost is what it was.
func (g *Growth) Text() string {
	switch {
	case g.After == g.Before:
		return ""
	case g.Before == 0:
		return fmt.Sprintf("tokens  the tools cost a model about %d\n", g.After)
	}
	change := g.After - g.Before
	return fmt.Sprintf("tokens  the tools cost a model about %d, and cost %d before (%+d, %+.0f%%)\n", g.After, g.Before, change, 100*float64(change)/float64(g.Before))
}

// byName numbers the items that share a name, in an order that does not depend on the server's.
func byName[T any](groups map[string][]T) jsonval.Object {
	items := jsonval.Object{}
	for _, name := range jsonval.SortedKeys(groups) {
		n := 1
		for i, item := range jsonval.SortedSet(groups[name]) {
			key := name
			for i > 0 && groups[key] != nil {
				n++
				key = fmt.Sprintf("%s (%d)", name, n)
			}
			items[key] = item
		}
	}
	return items
}

// stablePart returns an item without its name and without what changes by itself.
func stablePart(list spec.List, item jsonval.Object) jsonval.Object {
	item = jsonval.Map(jsonval.Clone(item))
	maps.DeleteFunc(item, func(key string, v any) bool { return v == nil || key == list.Key || key == "size" })
	if annotations := jsonval.Map(item, "annotations"); annotations != nil {
		delete(annotations, "lastModified")
		if len(annotations) == 0 {
			delete(item, "annotations")
		} else if audience := jsonval.Array(annotations, "audience"); audience != nil {
			annotations["audience"] = jsonval.SortedSet(audience)
		}
	}
	if arguments := jsonval.Array(item, "arguments"); arguments != nil {
		item["arguments"] = jsonval.SortedBy(arguments, func(a any) string { return jsonval.String(a, "name") })
	}
	compat.Sort(item["inputSchema"])
	compat.Sort(item["outputSchema"])
	return item
}
