package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// Text writes a report for a person to read.
type Text struct {
	Out     io.Writer
	Colour  bool
	Verbose bool // list every result with its replies, and show known failures in full
}

// Write writes the findings, then the summary and the verdict.
func (t Text) Write(r *Report) {
	if t.Verbose {
		for _, res := range r.Results {
			t.printf("%s %s  (%s)  %s\n", t.label(res.Outcome), Plain(res.Scenario), Plain(listed(res.Transport, res.Revision)), Plain(res.Reason))
			t.WriteShown(res)
		}
		t.printf("\n")
	} else {
		for _, res := range r.Results {
			t.WriteShown(res)
		}
	}
	entries := gravestFirst(r.Results...)
	own, defaults := foldDefaults(entries)
	if !t.Verbose {
		entries = own
	}
	for _, e := range entries {
		t.entry(e)
	}
	t.lines(t.label(Warn)+" ", defaults)
	t.skips(concerning(r.Results))
	t.lines("note: ", r.Notes)
	t.lines("", r.Updated)
	t.lines("orphan golden, named by no scenario: ", r.Orphans)
	t.lines(t.paint(Fail, "STALE")+" ", r.Stale)
	t.scorecard(r.Results)
	t.clients(r.Clients)
	t.tokens(r.ToolTokens)
	t.advice(r.Advice)
	t.coverage(r.Coverage)
	t.verdict(r)
}

// WriteResult writes the findings of one result.
func (t Text) WriteResult(res Result) {
	for _, e := range gravestFirst(res) {
		t.entry(e)
	}
}

// WriteShown writes what a scenario printed. If t is verbose it writes the replies too, as they go below the result's own line.
func (t Text) WriteShown(res Result) {
	bars := func(indent, text string) {
		for line := range strings.Lines(text) {
			t.printf("%s| %s\n", indent, Plain(strings.TrimSuffix(line, "\n")))
		}
	}
	if !t.Verbose {
		for _, p := range res.Printed {
			t.printf("%s\n", Plain(fmt.Sprintf("%s:%d  %s  (%s)", res.Scenario, p.Line, p.Label, listed(res.Transport, res.Revision))))
			bars("  ", p.Text)
			t.printf("\n")
		}
		return
	}
	shown := res.Trace
	if shown == nil { // as in a report that was read from a file
		shown = res.Printed
	}
	for _, p := range shown {
		t.printf("  line %d  %s\n", p.Line, Plain(p.Label))
		bars("    ", p.Text)
	}
}

func (t Text) entry(e *entry) {
	f := e.finding
	t.printf("%s %s\n", t.label(f.Outcome), Plain(e.place()))
	if f.Outcome == Known && !t.Verbose {
		t.printf("  %s\n\n", Plain(f.Rule+"  "+f.Known))
		return
	}
	t.printf("  %s\n", Plain(f.Rule+"  "+f.Level+"  "+f.Asks))
	t.field("found", f.Message)
	for _, other := range f.Also {
		t.field("also", other)
	}
	if f.Count > 1 {
		t.field("count", fmt.Sprintf("seen %d times", f.Count))
	}
	t.field("sent", f.Sent)
	t.field("received", f.Received)
	t.block("detail", f.Detail)
	if len(f.Images) > 0 {
		t.field("images", "--html FILE shows them")
	}
	t.block("stderr", f.Stderr)
	t.field("why", f.Why)
	for _, r := range rejectionsOf(f) {
		t.field("client", fmt.Sprintf("%s (%s, read on %s)", rejectionWords(r), r.Source, r.Read))
	}
	t.field("fix", f.Fix)
	t.field("whose", whose(f))
	t.field("known", f.Known)
	if !slices.ContainsFunc(rejectionsOf(f), func(r spec.Rejection) bool { return r.Source == f.Spec }) {
		t.field("spec", f.Spec)
	}
	t.field("rerun", e.result.Rerun)
	t.printf("\n")
}

func (t Text) field(name, value string) {
	if first, rest, more := strings.Cut(value, "\n"); value != "" {
		t.printf("  %-9s %s\n", name, Plain(first))
		if more {
			t.block("", rest)
		}
	}
}

// block puts a bar before each line, so that none can pass for the runner's own.
func (t Text) block(name, text string) {
	for line := range strings.Lines(text) {
		t.printf("  %-9s | %s\n", name, Plain(strings.TrimSuffix(line, "\n")))
		name = ""
	}
}

func (t Text) lines(prefix string, lines []string) {
	for _, line := range lines {
		t.printf("%s%s\n", prefix, Plain(line))
	}
}

func (t Text) advice(all []Advice) {
	t.labelled("advice", adviceSummary(all))
	if !t.Verbose {
		return
	}
	for _, advice := range all {
		t.labelled("", "  "+advice.Rule+": "+listed(advice.Tools...))
	}
}

func (t Text) tokens(cost *ToolTokens) {
	if cost == nil {
		return
	}
	t.labelled("tokens", cost.Summary())
	if !t.Verbose {
		return
	}
	for _, tool := range cost.Tools {
		t.labelled("", fmt.Sprintf("%7d  %s", tool.Tokens, tool.Name))
	}
}

// labelled writes one line of the summary, unless it has no text.
func (t Text) labelled(label, text string) {
	if text != "" {
		t.printf("%-9s %s\n", label, Plain(text))
	}
}

func (t Text) coverage(c *Coverage) {
	label := "coverage  "
	for _, line := range c.Lines() {
		t.printf("%s%s\n", label, Plain(line))
		label = "            "
	}
}

func (t Text) verdict(r *Report) {
	v := verdictOf(r)
	counts := tally(Summarise(concerning(r.Results)))
	if kinds := faultsByKind(r.Results); kinds != "" {
		counts += "  (" + kinds + ")"
	}
	t.printf("\n%s\n%s  %s\n", Plain(whatWasTested(r.Server)), t.paint(v.Outcome, strings.ToUpper(v.Words)), counts)
}

func (t Text) label(o Outcome) string { return t.paint(o, Plain(strings.ToUpper(string(o)))) }

func (t Text) paint(o Outcome, text string) string {
	if !t.Colour {
		return text
	}
	codes := map[Outcome]string{Pass: "1;32", Fail: "1;31", Warn: "1;33", Error: "1;35", Known: "36", Skip: "2"}
	return "\x1b[" + codes[o] + "m" + text + "\x1b[0m"
}

func (t Text) printf(format string, args ...any) { fmt.Fprintf(t.Out, format, args...) }
