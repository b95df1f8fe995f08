package progress

import (
	"context"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type listener chan mcp.JSONRPCNotification

func (listener) Initialize()                                           {}
func (listener) Initialized() bool                                     { return true }
func (listener) SessionID() string                                     { return "listener" }
func (l listener) NotificationChannel() chan<- mcp.JSONRPCNotification { return l }

func TestHeartbeatsCountUp(t *testing.T) {
	s := server.NewMCPServer("t", "1")
	notices := make(listener, 100)
	ctx, cancel := context.WithCancel(s.WithContext(t.Context(), notices))
	defer cancel()
	var req mcp.CallToolRequest
	req.Params.Meta = &mcp.Meta{ProgressToken: "p"}
	defer Heartbeat(ctx, s, req, time.Millisecond, "Working")()
	for want := 1; want <= 3; want++ {
		if got := (<-notices).Params.AdditionalFields; got["progress"] != want || got["progressToken"] != "p" || got["total"] != nil {
			t.Fatalf("got %v", got)
		}
	}
}
