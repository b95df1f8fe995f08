package config

import (
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// splitCall reads an entry of Call, which is TOOL or TOOL={...}. The arguments are "" in the first case.
func splitCall(entry string) (tool, arguments string) {
	tool, rest, found := strings.Cut(entry, "={")
	if !found {
		return entry, ""
	}
	return tool, "{" + rest
}

func (c *Config) checkCalls() error {
	given := map[string]bool{}
	for _, entry := range c.Call {
		tool, arguments := splitCall(entry)
		if arguments == "" {
			continue
		}
		_, err := jsonval.Decode([]byte(arguments))
		if err != nil {
			return fmt.Errorf("--call %s: the arguments are not one JSON object: %w", tool, err)
		}
		if given[tool] {
			return fmt.Errorf("--call %s: arguments are given twice", tool)
		}
		given[tool] = true
	}
	return nil
}

// Permission says which tools may be called, and with what.
func (c *Config) Permission() detect.Permission {
	p := detect.Permission{ReadOnly: c.CallReadOnly, Arguments: map[string]jsonval.Object{}}
	for _, entry := range c.Call {
		tool, arguments := splitCall(entry)
		p.Named = append(p.Named, tool)
		value, err := jsonval.Decode([]byte(arguments))
		if err == nil {
			p.Arguments[tool] = jsonval.Map(value)
		}
	}
	return p
}

// callFlags returns the values of --call that give these entries: one list of
// the plain names, and one value for each tool that has arguments.
func callFlags(entries []string) []string {
	var plain, values []string
	for _, entry := range entries {
		tool, arguments := splitCall(entry)
		if arguments == "" {
			plain = append(plain, tool)
		} else {
			values = append(values, commaList(tool)+"="+arguments)
		}
	}
	return append([]string{commaList(plain...)}, values...)
}

func commaList(names ...string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll([][]string{names}) // a Builder takes everything
	return strings.TrimSuffix(text.String(), "\n")
}
