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

// maxDescription is how many bytes of a description are shown.
const maxDescription = 200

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
			arguments := schema.Properties(jsonval.Get(tool, "inputSchema"))
			slices.SortStableFunc(arguments, func(a, b schema.Property) int { return slices.Compare(a.Path, b.Path) })
			for _, argument := range arguments {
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
