package docs

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

func TestOfficialChecksMapToCheckedRules(t *testing.T) {
	page, err := os.ReadFile("official-suite.md")
	must(t, err)
	rows := regexp.MustCompile("(?m)^\\|[^|]*\\| (`[^|]*) \\| ([^|]*) \\|([^|]*)\\|$").FindAllStringSubmatch(string(page), -1)
	if len(rows) == 0 {
		t.Fatal("the page maps no check")
	}
	for _, row := range rows {
		checks, rules, note := row[1], row[2], strings.TrimSpace(row[3])
		if rules == "None" {
			if note == "" {
				t.Errorf("%s has neither a rule nor a reason", checks)
			}
			continue
		}
		for id := range strings.SplitSeq(rules, ", ") {
			rule := spec.Builtin().Lookup(strings.Trim(id, "`"))
			if rule == nil || rule.Unseen != "" {
				t.Errorf("%s is mapped to %s, which is no checked rule", checks, id)
			}
		}
	}
}
