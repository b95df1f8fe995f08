package reply

import (
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools"
)

func TestACallCanAskForLessButNotForMoreThanTheServerAllows(t *testing.T) {
	for _, c := range []struct{ flag, asked, usual, want int }{
		{0, 0, 0, tools.DefaultMaxReply}, {0, 0, 9000, 9000}, {0, 5000, 9000, 5000}, {0, 20000, 9000, 20000}, {6000, 20000, 9000, 6000}, {6000, 0, 9000, 6000},
	} {
		var req mcp.CallToolRequest
		if c.asked > 0 {
			req.Params.Arguments = map[string]any{"maxBytes": float64(c.asked)}
		}
		if got := Limit(tools.Config{MaxReply: c.flag}, req, c.usual); got != c.want {
			t.Errorf("%+v gives %d", c, got)
		}
	}
}

func TestFitCountsEveryCopyAndEscape(t *testing.T) {
	build := func(count int) (*mcp.CallToolResult, error) {
		text := strings.Repeat("\x00", count)
		return New(tools.TextBoth, text, map[string]string{"text": text})
	}
	count, result, err := Fit(tools.MinReply, 10_000, build)
	if err != nil {
		t.Fatal(err)
	}
	const each = len(`\u0000` + `\u0000` + `\\u0000`)
	if room := tools.MinReply - Size(result); room < 0 || room >= each || count < (tools.MinReply-2*Envelope)/each {
		t.Errorf("%d characters leave %d bytes", count, room)
	}
}
