package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// Explain writes all that the catalogue says of a rule.
func Explain(out io.Writer, r *spec.Rule) {
	t := Text{Out: out}
	t.printf("%s  %s  %s\n", r.ID, r.Level, r.Asks)
	t.field("why", r.Why)
	t.field("fix", r.Fix)
	for _, c := range r.Clients {
		t.field(c.Client.Title(), fmt.Sprintf("%s (read on %s in %s)", effectWords(c.Effect, "the tool"), c.Read, c.Source))
	}
	t.field("holds in", scope(r))
	t.field("unchecked", r.Unseen)
	if r.Level == spec.Client {
		t.field("source", r.URL(""))
	} else {
		t.field("spec", r.URL(""))
	}
}

// ClientTables returns, in Markdown, a section for each client with the rules that it is known to suffer from.
func ClientTables(rules *spec.Catalogue) string {
	var out strings.Builder
	for _, app := range spec.Apps() {
		fmt.Fprintf(&out, "\n### %s\n\n| Rule | What it asks | Otherwise the client | Source read on |\n|---|---|---|---|\n", app.Title())
		for _, effect := range spec.Effects() {
			for _, r := range rules.Rules() {
				i := slices.IndexFunc(r.Clients, func(c spec.Rejection) bool { return c.Client == app && c.Effect == effect })
				if i >= 0 {
					fmt.Fprintf(&out, "| `%s` | %s | %s | [%s](%s) |\n", r.ID, cell(r.Asks), effectWords(effect, "the tool"), r.Clients[i].Read, r.Clients[i].Source)
				}
			}
		}
	}
	return out.String() + "\n"
}

// FixTable returns, in Markdown, the fix of each rule that is about clients.
func FixTable(rules *spec.Catalogue) string {
	var out strings.Builder
	out.WriteString("| Rule | What to do |\n|---|---|\n")
	for _, r := range rules.Rules() {
		if (r.Level == spec.Client || r.Clients != nil) && r.Fix != "" {
			fmt.Fprintf(&out, "| `%s` | %s |\n", r.ID, cell(r.Fix))
		}
	}
	return out.String()
}

// RuleCounts returns a table of each revision's MUSTs and SHOULDs. It is
// Markdown, padded so that it also reads well in a terminal.
func RuleCounts(rules *spec.Catalogue) string {
	const row = "| %-10v | %11v | %7v | %14v | %13v | %7v | %14v |\n"
	var out strings.Builder
	fmt.Fprintf(&out, row, "Revision", "MUSTs found", "checked", "not observable", "SHOULDs found", "checked", "not observable")
	out.WriteString(strings.NewReplacer(": ", "-:", " ", "-").Replace(fmt.Sprintf(row, "", ":", ":", ":", ":", ":", ":")))
	for _, rev := range spec.Revisions() {
		cells := []any{rev}
		for _, level := range []spec.Level{spec.Must, spec.Should} {
			checked, unseen := rules.Count(rev, level)
			cells = append(cells, checked+unseen, checked, unseen)
		}
		fmt.Fprintf(&out, row, cells...)
	}
	return out.String()
}

// RuleTables returns the catalogue in Markdown, with a section for each area.
func RuleTables(rules *spec.Catalogue) string {
	checked, unseen := map[string]string{}, map[string]string{}
	var areas []string
	for _, r := range rules.Rules() {
		areas = append(areas, r.Area())
		if r.Unseen == "" {
			checked[r.Area()] += ruleRow(r) + "\n"
		} else {
			unseen[r.Area()] += ruleRow(r) + " " + cell(r.Unseen) + " |\n"
		}
	}
	const columns = "| Level | Holds in | What it asks | What breaks |"
	var out strings.Builder
	for _, area := range slices.Compact(areas) {
		fmt.Fprintf(&out, "\n### %s\n", area)
		if rows := checked[area]; rows != "" {
			fmt.Fprintf(&out, "\n| Checked %s\n|---|---|---|---|---|\n%s", columns, rows)
		}
		if rows := unseen[area]; rows != "" {
			fmt.Fprintf(&out, "\n| Not observable %s Why it is unchecked |\n|---|---|---|---|---|---|\n%s", columns, rows)
		}
	}
	return out.String() + "\n"
}

func ruleRow(r *spec.Rule) string {
	name := "`" + r.ID + "`"
	if url := r.URL(""); url != "" {
		name = fmt.Sprintf("[%s](%s)", name, url)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |", name, r.Level, scope(r), cell(r.Asks), cell(r.Why))
}

// cell keeps text from ending a table cell, or being read as markup or as a formula.
func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "$", `\$`, "<", `\<`, "*", `\*`).Replace(text)
}

func scope(r *spec.Rule) string {
	revs := r.Revisions()
	text := fmt.Sprintf("%s to %s", revs[0], revs[len(revs)-1])
	switch len(revs) {
	case 1:
		text = string(revs[0])
	case len(spec.Revisions()):
		text = "all revisions"
	}
	var transports []string
	for _, t := range r.Over {
		transports = append(transports, string(t))
	}
	if transports != nil {
		text += ", over " + strings.Join(transports, " and ")
	}
	if r.Extension != "" {
		text += ", if the server declares " + r.Extension
	}
	return text
}
