package docs

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/suite"
	"github.com/mcpconform/mcpconform/internal/target/sdk"
)

func TestGeneratedSectionsAreCurrent(t *testing.T) {
	for _, section := range []struct{ file, marker, text string }{
		{"scenarios.md", "commands", script.Reference()},
		{"rules.md", "counts", report.RuleCounts(spec.Builtin())},
		{"rules.md", "rules", report.RuleTables(spec.Builtin())},
		{"clients.md", "clients", report.ClientTables(spec.Builtin())},
		{"clients.md", "fixes", report.FixTable(spec.Builtin())},
		{"sdks.md", "defaults", sdkTables()},
		{"roles/paging.md", "paging", roleTables(t, "paging")},
		{"roles/search.md", "search", roleTables(t, "search")},
		{"roles/process.md", "process", roleTables(t, "process")},
		{"roles/ranking.md", "ranking", roleTables(t, "ranking")},
		{"roles/timeouts.md", "timeouts", roleTables(t, "timeouts")},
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

// sdkTables lists each library's defaults, after those of its base.
func sdkTables() string {
	libraries := sdk.Libraries()
	titles := map[string]string{}
	for _, l := range libraries {
		titles[l.ID] = strings.TrimSuffix(l.Name+": "+l.Part, ": ")
	}
	slices.Reverse(libraries)
	cell := strings.NewReplacer("|", `\|`, "<", "&lt;", "_", `\_`, "*", `\*`, "$", `\$`, "`", "\\`", "[", `\[`).Replace
	var out strings.Builder
	for _, l := range libraries {
		fmt.Fprintf(&out, "\n### %s\n\n", titles[l.ID])
		if l.Base != "" {
			fmt.Fprintf(&out, "Beside those of \"%s\":\n\n", titles[l.Base])
		}
		out.WriteString("| Rule | Over | What the SDK does | The setting that mends it |\n|---|---|---|---|\n")
		for _, d := range l.Defaults {
			fmt.Fprintf(&out, "| `%s` | %s | %s | %s |\n", d.Rule, cmp.Or(d.Transport, "any"), cell(d.Does), cell(d.Setting))
		}
	}
	return out.String() + "\n"
}

// roleTables lists a role's laws and qualities, as the headers of its scenarios state them.
func roleTables(t *testing.T, role string) string {
	t.Helper()
	plan, err := suite.Load(mcpconform.Files(), config.Config{Run: "^" + role + "/any/"})
	must(t, err)
	var laws, qualities string
	cell := strings.NewReplacer("|", `\|`, "<", "&lt;", "_", `\_`, "*", `\*`).Replace
	for _, s := range plan.Selected {
		if s.IsQuality {
			qualities += fmt.Sprintf("| `%s` | %s |\n", path.Base(s.Name), cell(s.Summary))
			continue
		}
		if s.Why == "" {
			t.Errorf("%s does not say, in a second paragraph, why its law matters", s.Name)
		}
		laws += fmt.Sprintf("| `%s` | %s | %s |\n", path.Base(s.Name), cell(s.Summary), cell(s.Why))
	}
	tables := "| Law | What must hold | What happens otherwise, or why it comes up |\n|---|---|---|\n" + laws
	if qualities != "" {
		tables += "\n| Quality | What it is |\n|---|---|\n" + qualities
	}
	return tables
}
