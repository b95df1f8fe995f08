package counter

import (
	"context"
	"io"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpconform/mcpconform"
)

func TestOverStdio(t *testing.T) {
	mcpconform.Test(t, mcpconform.Config{
		Project: "../mcpconform.yaml",
		Streams: func(ctx context.Context, getenv func(string) string, in io.ReadCloser, out io.WriteCloser) error {
			return New(getenv("UNIT")).Run(ctx, &mcp.IOTransport{Reader: in, Writer: out})
		},
	})
}

func TestOverHTTP(t *testing.T) {
	mcpconform.Test(t, mcpconform.Config{
		Project: "../mcpconform.yaml",
		Run:     "^(count|fresh|protocol/jsonrpc/id-types)$", // the SDK's own faults over HTTP are another test's
		Handler: func(_ context.Context, getenv func(string) string) (http.Handler, error) {
			server := New(getenv("UNIT"))
			return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}), nil
		},
	})
}
