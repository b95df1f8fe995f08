package exercise

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	templateURI = "test://template/{id}/data"
	watchedURI  = "test://watched-resource"
	updateEvery = 3 * time.Second // as in the SDKs' servers, so suites wait that long
)

func addResources(s *server.MCPServer) *watchedResource {
	addText := func(uri, description string, text func() string) {
		s.AddResource(resource(uri, "text/plain", description), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: "text/plain", Text: text()}}, nil
		})
	}
	watched := &watchedResource{}
	addText(watchedURI, "A count that rises every 3 seconds. Subscribers are told.", watched.text)
	addText("test://static-text", "One line that never changes.", func() string { return "This line never changes." })

	binary := resource("test://static-binary", "image/png", "A PNG of one pixel.")
	s.AddResource(binary, func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{mcp.BlobResourceContents{URI: binary.URI, MIMEType: binary.MIMEType, Blob: pixel()}}, nil
	})
	s.AddResourceTemplate(mcp.NewResourceTemplate(templateURI, "template",
		mcp.WithTemplateDescription("A JSON object that holds the id from its URI."),
		mcp.WithTemplateMIMEType("application/json"),
	), readTemplate)
	return watched
}

func resource(uri, mimeType, description string) mcp.Resource {
	return mcp.Resource{URI: uri, Name: strings.TrimPrefix(uri, "test://"), MIMEType: mimeType, Description: description}
}

func readTemplate(_ context.Context, req mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	parts, _ := req.Params.Arguments["id"].([]string) // RFC 6570 reads commas as a list
	text, err := json.Marshal(map[string]string{"id": strings.Join(parts, ",")})
	if err != nil {
		return nil, err
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: req.Params.URI, MIMEType: "application/json", Text: string(text)}}, nil
}

type watchedResource struct{ updates atomic.Int64 }

func (w *watchedResource) text() string { return fmt.Sprintf("Updates so far: %d", w.updates.Load()) }

// update runs until ctx ends. The transports pass each notice to subscribers only.
func (w *watchedResource) update(ctx context.Context, s *server.MCPServer) {
	for ticks := time.Tick(updateEvery); ; {
		select {
		case <-ticks:
			w.updates.Add(1)
			s.SendNotificationToAllClients(mcp.MethodNotificationResourceUpdated, map[string]any{"uri": watchedURI})
		case <-ctx.Done():
			return
		}
	}
}
