package mcpconform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func behaviours() fake.Catalogue {
	return fake.Catalogue{
		"legacy":     fake.Legacy,
		"modern":     fake.Modern,
		"wrong-code": fake.On("mcpconform/unknown", fake.Rewrite(`.error.code = -32603`)),
		"any-cursor": fake.Misread(`if .params.cursor | tostring | startswith("mcpconform") then del(.params.cursor) end`),
		"exits":      fake.AtStart(func() { os.Exit(3) }),
	}
}

func TestMain(m *testing.M) {
	behaviours().Main()
	for name, value := range map[string]string{
		"CLAUDE_CLI_PATH": filepath.Join(os.TempDir(), "no-such-claude"),
		// Else every server built with the race detector takes a second to exit.
		"GORACE": os.Getenv("GORACE") + " atexit_sleep_ms=0",
	} {
		if err := os.Setenv(name, value); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	goleak.VerifyTestMain(m)
}
