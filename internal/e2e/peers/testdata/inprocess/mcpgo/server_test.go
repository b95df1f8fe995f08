package counter

import (
	"context"
	"io"
	"net/http"
	"testing"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpconform/mcpconform"
)

func TestOverStdio(t *testing.T) {
	mcpconform.Test(t, mcpconform.Config{
		Project: "../mcpconform.yaml",
		Streams: func(ctx context.Context, getenv func(string) string, in io.ReadCloser, out io.WriteCloser) error {
			return server.NewStdioServer(New(getenv("UNIT"))).Listen(ctx, in, out)
		},
	})
}

func TestOverHTTP(t *testing.T) {
	mcpconform.Test(t, mcpconform.Config{
		Project: "../mcpconform.yaml",
		Run:     "^(count|fresh|protocol/jsonrpc/id-types)$", // the SDK's own faults over HTTP are another test's
		Handler: func(_ context.Context, getenv func(string) string) (http.Handler, error) {
			return server.NewStreamableHTTPServer(New(getenv("UNIT"))), nil
		},
	})
}
