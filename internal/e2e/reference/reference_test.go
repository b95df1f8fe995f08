package reference_test

import (
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

func TestReferenceServer(t *testing.T) {
	t.Parallel()
	server := product.Build(t, product.Server)
	const token = "token-for-this-test"
	for families, list := range map[string]string{"default": "", "exercise": "search,exercise"} {
		command := []string{server, "--tools=" + list}
		for name, way := range map[string]struct{ path, token string }{
			"stdio":     {},
			"mcp":       {path: "/mcp"},
			"sse":       {path: "/sse"},
			"mcp-token": {"/mcp", token},
			"sse-token": {"/sse", token},
		} {
			t.Run(families+"-"+name, func(t *testing.T) {
				t.Parallel()
				cfg := mcpconform.Config{Strict: true, Revision: "all", CallReadOnly: true}
				if way.path == "" {
					cfg.Command = command
				} else {
					// A server each, since a scenario changes its lists.
					cfg.URL = product.Listen(t, way.token, command...) + way.path
				}
				if way.token != "" {
					cfg.Header = []string{"Authorization: Bearer " + way.token}
				}
				mcpconform.Test(t, cfg)
			})
		}
	}
}
