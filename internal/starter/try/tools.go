package try

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on what is shown of a tool.
const (
	maxDescription = 200 // bytes
	maxArguments   = 500 // beyond these, no more members of arguments are added
	maxDepth       = 4   // names in the path of one
)

// Tools describes the server's tools and their arguments. It calls none.
func Tools(ctx context.Context, settings *config.Settings) (string, error) {
	var out strings.Builder
	err := withServer(ctx, settings, func(_ *session.Launcher, facts *session.Facts) error {
		line := func(text string) string {
			return settings.Secrets.Clean(strings.Join(strings.Fields(text), " "), maxDescription)
		}
		for _, tool := range facts.Lists["tools"] {
			fmt.Fprintln(&out, strings.TrimSpace(line(jsonval.String(tool, "name"))+"  "+line(jsonval.String(tool, "description"))))
			var rows strings.Builder
			table := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0)
			for _, argument := range argumentsIn(jsonval.Get(tool, "inputSchema")) {
				fmt.Fprintf(table, "    %s\t%s\t%s\n", line(strings.Join(argument.Path, ".")), line(kindOf(argument)), line(jsonval.String(argument.Schema, "description")))
			}
			_ = table.Flush() // a Builder takes everything
			for row := range strings.Lines(rows.String()) {
				fmt.Fprintln(&out, strings.TrimRight(row, " \n"))
			}
		}
		return nil
	})
	return out.String(), err
}

// argumentsIn lists a tool's arguments, each followed by its members and by those of its items, as in tasks[].title.
func argumentsIn(inputSchema any) []schema.Property {
	all := schema.Root(inputSchema).Members()
	for i := 0; i < len(all) && len(all) < maxArguments; i++ {
		if len(all[i].Path) < maxDepth {
			item := all[i].Item()
			item.Path = append(slices.Clone(item.Path[:len(item.Path)-1]), item.Name()+"[]")
			all = slices.Concat(all, all[i].Members(), item.Members())
		}
	}
	slices.SortStableFunc(all, func(a, b schema.Property) int { return slices.Compare(a.Path, b.Path) })
	return all
}

// kindOf says what values an argument takes, and whether it can be left out.
func kindOf(argument schema.Property) string {
	kind := valuesOf(argument)
	if kind == "array" {
		kind += " of " + valuesOf(argument.Item())
	}
	switch {
	case argument.Required:
		return kind + ", required"
	case jsonval.Has(argument.Schema, "default"):
		return kind + ", default " + jsonval.Show(argument.Schema["default"])
	}
	return kind
}

func valuesOf(p schema.Property) string {
	var choices []string
	for _, value := range jsonval.Array(p.Schema, "enum") {
		choices = append(choices, jsonval.Show(value))
	}
	if choices != nil {
		return strings.Join(choices, "|")
	}
	for _, name := range append(slices.Clone(jsonval.Array(p.Schema, "type")), p.Schema["type"]) {
		if text, isText := name.(string); isText {
			choices = append(choices, text)
		}
	}
	if choices == nil {
		return "any"
	}
	return strings.Join(choices, "|")
}
