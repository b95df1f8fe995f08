package docs

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
)

func TestGeneratedSectionsAreCurrent(t *testing.T) {
	for _, section := range []struct{ file, marker, text string }{
		{"scenarios.md", "commands", script.Reference()},
		{"rules.md", "counts", report.RuleCounts(spec.Builtin())},
		{"rules.md", "rules", report.RuleTables(spec.Builtin())},
	} {
		t.Run(section.marker, func(t *testing.T) {
			page, err := os.ReadFile(section.file)
			if err != nil {
				t.Fatal(err)
			}
			begin, end := "<!-- "+section.marker+" -->\n", "<!-- /"+section.marker+" -->\n"
			before, _, hasBegin := strings.Cut(string(page), begin)
			_, after, hasEnd := strings.Cut(string(page), end)
			if !hasBegin || !hasEnd {
				t.Fatalf("%s lacks the marker %q or %q", section.file, begin, end)
			}
			want := []byte(before + begin + section.text + end + after)
			if os.Getenv("MCPCONFORM_UPDATE") == "1" {
				if err := os.WriteFile(section.file, want, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if d := diff.Diff(section.file, page, "generated", want); d != nil {
				t.Errorf("out of date; MCPCONFORM_UPDATE=1 go test ./docs rewrites it\n%s", d)
			}
		})
	}
}
