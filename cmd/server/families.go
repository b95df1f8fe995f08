package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform/tools"
	"github.com/mcpconform/mcpconform/tools/exercise"
	"github.com/mcpconform/mcpconform/tools/memory"
	"github.com/mcpconform/mcpconform/tools/process"
	"github.com/mcpconform/mcpconform/tools/search"
	"github.com/mcpconform/mcpconform/tools/symbols"
	"github.com/mcpconform/mcpconform/tools/websearch"
)

func families() map[string]tools.Family {
	return map[string]tools.Family{
		"search": search.Register, "process": process.Register, "symbols": symbols.Register,
		"memory": memory.Register, "websearch": websearch.Register, "exercise": exercise.Register,
	}
}

func familyNames() []string { return slices.Sorted(maps.Keys(families())) }

// defaultFamilies leaves out the test fixtures, which are of no use to a model.
func defaultFamilies() []string {
	return slices.DeleteFunc(familyNames(), func(name string) bool { return name == "exercise" })
}

// register adds the families in a comma-separated list, or the default ones if it is empty.
func register(dispatcher *server.MCPServer, list string, config tools.Config) (func(), error) {
	names := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	if len(names) == 0 {
		names = defaultFamilies()
	}
	slices.Sort(names)
	names = slices.Compact(names)
	var stops []func()
	stopAll := func() {
		for _, stop := range slices.Backward(stops) {
			stop()
		}
	}
	for _, name := range names {
		add, ok := families()[name]
		if !ok {
			stopAll()
			return nil, fmt.Errorf("there is no tool family %q; choose from %s", name, strings.Join(familyNames(), ", "))
		}
		stop, err := add(dispatcher, config)
		if err != nil {
			stopAll()
			return nil, err
		}
		stops = append(stops, stop)
	}
	server.WithInstructions(instructions(names))(dispatcher)
	return stopAll, nil
}
