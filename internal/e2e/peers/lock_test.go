package peers

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/lock"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

func TestLockOfFilesystemHoldsInAnotherFolder(t *testing.T) {
	read := func(locked *lock.Catalogue) *lock.Catalogue {
		settings, err := config.Check(mcpconform.Files(), config.Config{Command: npm(t, "mcp-server-filesystem", t.TempDir())})
		must(t, err)
		c, err := lock.ReadServer(t.Context(), settings, "", locked)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	data, err := read(nil).Encode()
	if err != nil {
		t.Fatal(err)
	}
	check := func(text string) lock.Changes {
		path := filepath.Join(t.TempDir(), "lock.json")
		if err := textfile.Write(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		locked, err := lock.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		return lock.Compare(locked, read(locked))
	}
	if changes := check(string(data)); len(changes) > 0 {
		t.Errorf("the same server has changed:\n%s", changes.Text())
	}
	changes := check(strings.Replace(string(data), `"minItems": 1`, `"minItems": 0`, 1))
	if len(changes) != 1 || changes[0].Kind != lock.Breaking || changes[0].Path != "tools.read_multiple_files.inputSchema.properties.paths.minItems" {
		t.Errorf("a raised bound gives:\n%s", changes.Text())
	}
}
