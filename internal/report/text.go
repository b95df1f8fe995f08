package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// maxSkipReasons is how many reasons for skipping the summary lists.
const maxSkipReasons = 8

// Text writes a report for a person to read.
type Text struct {
	Out     io.Writer
	Colour  bool
	Verbose bool // list every result, and show known failures in full
}

// Write writes the findings, then the summary and the verdict.
func (t Text) Write(r *Report) {
	if t.Verbose {
		for _, res := range r.Results {
			t.printf("%s %s  (%s, %s)  %s\n", t.label(res.Outcome), Plain(res.Scenario), res.Transport, res.Revision, Plain(res.Reason))
		}
		t.printf("\n")
	}
	entries := merge(r.Results)
	for _, outcome := range []Outcome{Known, Warn, Error, Fail} { // the gravest last, where the eye is
		for _, e := range entries {
			if e.finding.Outcome == outcome {
				t.entry(e)
			}
		}
	}
	t.skips(r.Results)
	t.lines("note: ", r.Notes)
	t.lines("", r.Updated)
	t.lines("orphan golden, named by no scenario: ", r.Orphans)
	t.lines(t.paint(Fail, "STALE")+" ", r.Stale)
	t.verdict(r)
}

// WriteResult writes the findings of one result.
func (t Text) WriteResult(res Result) {
	for _, e := range merge([]Result{res}) {
		t.entry(e)
	}
}

// entry is a finding, and the revisions in which one scenario shows it.
type entry struct {
	result    Result
	finding   Finding
	revisions []string
}

func merge(results []Result) []*entry {
	type key struct {
		scenario, rule, message string
		outcome                 Outcome
	}
	var entries []*entry
	seen := map[key]*entry{}
	for _, res := range results {
		for _, f := range res.Findings {
			k := key{res.Scenario, f.Rule, f.Message, f.Outcome}
			if seen[k] == nil {
				seen[k] = &entry{result: res, finding: f}
				entries = append(entries, seen[k])
			}
			if e := seen[k]; res.Revision != "" && !slices.Contains(e.revisions, res.Revision) {
				e.revisions = append(e.revisions, res.Revision)
			}
		}
	}
	return entries
}

func (t Text) entry(e *entry) {
	f, place := e.finding, Plain(e.result.Scenario)
	if f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	t.printf("%s %s  (%s)\n", t.label(f.Outcome), place, strings.Join(append([]string{e.result.Transport}, e.revisions...), ", "))
	if f.Outcome == Known && !t.Verbose {
		t.printf("  %s  %s\n\n", f.Rule, Plain(f.Known))
		return
	}
	t.printf("  %s  %s  %s\n", f.Rule, f.Level, f.Asks)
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
	t.block("stderr", f.Stderr)
	t.field("why", f.Why)
	t.field("known", f.Known)
	t.field("spec", f.Spec)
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

func (t Text) skips(results []Result) {
	counts := map[string]int{}
	var reasons []string
	for _, res := range results {
		if res.Outcome == Skip {
			if counts[res.Reason]++; counts[res.Reason] == 1 {
				reasons = append(reasons, res.Reason)
			}
		}
	}
	slices.SortStableFunc(reasons, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	for i, reason := range reasons {
		if i == maxSkipReasons {
			t.printf("skipped others for %d more reasons; --verbose lists them\n", len(reasons)-i)
			break
		}
		t.printf("skipped %d: %s\n", counts[reason], Plain(reason))
	}
}

func (t Text) verdict(r *Report) {
	s, server := r.Summary, r.Server
	name := cmp.Or(strings.TrimSpace(server.Name+" "+server.Version), "the server")
	t.printf("\n%s over %s\n", Plain(name), strings.Join(append([]string{server.Transport}, server.Revisions...), ", "))
	counts := fmt.Sprintf("%d pass, %d fail, %d warn, %d known, %d error, %d skip", s.Pass, s.Fail, s.Warn, s.Known, s.Error, s.Skip)
	switch code := r.ExitCode(); {
	case code == 1 && s.Fail == 0:
		t.printf("%s  %s\n", t.paint(Fail, "BASELINE IS STALE"), counts)
	case code == 1:
		t.printf("%s  %s\n", t.paint(Fail, "DOES NOT CONFORM"), counts)
	case code == 2:
		t.printf("%s  %s\n", t.paint(Error, "NO VERDICT"), counts)
	case s.Known > 0:
		t.printf("%s  %s\n", t.paint(Pass, "NO NEW FAILURES"), counts)
	default:
		t.printf("%s  %s\n", t.paint(Pass, "CONFORMS"), counts)
	}
}

func (t Text) label(o Outcome) string { return t.paint(o, strings.ToUpper(string(o))) }

func (t Text) paint(o Outcome, text string) string {
	if !t.Colour {
		return text
	}
	codes := map[Outcome]string{Pass: "1;32", Fail: "1;31", Warn: "1;33", Error: "1;35", Known: "36", Skip: "2"}
	return "\x1b[" + codes[o] + "m" + text + "\x1b[0m"
}

func (t Text) printf(format string, args ...any) { fmt.Fprintf(t.Out, format, args...) }

// Plain escapes whatever a terminal would act on instead of showing.
func Plain(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// PlainLines is Plain for text whose line breaks are meant.
func PlainLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return strings.Join(lines, "\n")
}
