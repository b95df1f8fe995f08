package mcpconform_test

import (
	"os"
	"strings"
	"testing"
)

// A newcomer should be able to take in the layers from one listing.
func TestInternalHasFewEntries(t *testing.T) {
	const limit = 18
	entries, err := os.ReadDir("internal")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") { // an editor's or a file manager's
			names = append(names, entry.Name())
		}
	}
	if len(names) > limit {
		t.Errorf("internal/ has %d entries; want at most %d. Put a new package inside the layer that it belongs to: %v", len(names), limit, names)
	}
}
