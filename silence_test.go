package mcpconform_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func TestNothingIsAwaitedOnceEveryStreamHasEnded(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "silence.txtar")
	if err := os.WriteFile(file, []byte("connect\n! recv\nrecv\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{URL: fake.Listen(t.Cleanup, fake.Streaming) + "/mcp", Paths: []string{file}, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	for _, res := range rep.Results {
		if res.Outcome != mcpconform.Fail || res.Findings[0].Line != 3 || !strings.Contains(res.Findings[0].Message, "no stream is open") {
			t.Errorf("got %+v; want line 3 to fail, since no stream is open", res)
		}
	}
}
