package profile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpconform/mcpconform/internal/target"
)

func TestFoldersAreEscapedInJSONFilesOnly(t *testing.T) {
	p, data := &Profile{Files: map[string]string{"a.json": `["$WORK"]`, "a.txt": "$WORK"}}, t.TempDir()
	if _, err := p.Confine(t.Context(), target.Target{}, Folders{Work: `C:\temp\"x`, Data: data}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"a.json": `["C:\\temp\\\"x"]`, "a.txt": `C:\temp\"x`} {
		if got, err := os.ReadFile(filepath.Join(data, name)); string(got) != want {
			t.Errorf("%s holds %s (%v); want %s", name, got, err, want)
		}
	}
}

func TestTheDataFolderIsMadeWithoutAProfile(t *testing.T) {
	var none *Profile
	data := filepath.Join(t.TempDir(), "data")
	if _, err := none.Confine(t.Context(), target.Target{}, Folders{Data: data}); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(data); err != nil {
		t.Error(err)
	}
}
