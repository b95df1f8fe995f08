package report

import (
	"fmt"
	"html"
	"path/filepath"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// What GitHub shows of one step. It drops a summary that is larger, whole.
const (
	maxAnnotations    = 10 // of each level
	maxAnnotationText = 4000
	MaxJobSummary     = 1 << 20
)

// Annotations returns the workflow commands that mark failures and warnings in GitHub
// Actions. workspace is the folder of the repository.
func Annotations(r *Report, workspace string) string {
	var failures, warnings []string
	entries, defaults := foldDefaults(gravestFirst(r.Results...))
	for _, e := range entries {
		switch e.finding.Outcome {
		case Fail, Error:
			failures = append(failures, e.annotation("error", workspace))
		case Warn:
			warnings = append(warnings, e.annotation("warning", workspace))
		}
	}
	for _, sentence := range defaults {
		warnings = append(warnings, annotation("warning", "", "Defaults of the SDK", Plain(sentence)))
	}
	for _, stale := range r.Stale {
		failures = append(failures, annotation("error", "", "Stale baseline entry", Plain(stale)))
	}
	if v := verdictOf(r); v.Outcome != Pass && failures == nil {
		failures = append(failures, annotation("error", "", v.Words, v.Meaning))
	}
	return firstAnnotations("error", failures) + firstAnnotations("warning", warnings)
}

// firstAnnotations spends the last place on saying what GitHub would drop in silence.
func firstAnnotations(level string, all []string) string {
	if shown := maxAnnotations - 1; len(all) > maxAnnotations {
		all = append(all[:shown:shown], annotation(level, "", fmt.Sprintf("%d more %ss", len(all)-shown, level), "The job summary and the log list them."))
	}
	return strings.Join(all, "")
}

func (e *entry) annotation(level, workspace string) string {
	location := ""
	if file := inWorkspace(ownFile(e.result), workspace); file != "" {
		location = fmt.Sprintf("file=%s,line=%d,", property(file), max(e.finding.Line, 1))
	}
	return annotation(level, location, e.result.Scenario+": "+e.finding.Rule, e.text())
}

func annotation(level, location, title, text string) string {
	return fmt.Sprintf("::%s %stitle=%s::%s\n", level, location, property(title), commandData(jsonval.Clip(text, maxAnnotationText)))
}

func commandData(text string) string {
	return strings.NewReplacer("%", "%25", "\n", "%0A").Replace(text)
}

func property(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(Plain(text)))
}

// inWorkspace returns the path of file from the workspace, or "" if it lies outside.
func inWorkspace(file, workspace string) string {
	if file == "" {
		return ""
	}
	file, errFile := filepath.Abs(file)
	workspace, errWorkspace := filepath.Abs(workspace)
	if errFile != nil || errWorkspace != nil {
		return ""
	}
	// One of them may have been reached through a link.
	realFile, _ := filepath.EvalSymlinks(file)
	realWorkspace, _ := filepath.EvalSymlinks(workspace)
	for _, pair := range [][2]string{{workspace, file}, {realWorkspace, realFile}} {
		if rel, err := filepath.Rel(pair[0], pair[1]); err == nil && pair[0] != "" && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return ""
}

// JobSummary returns the report as GitHub's Markdown. It leaves out findings, the mildest
// first, to stay within room bytes, but always has the verdict.
//
// Foreign text stands only in code elements of one-line HTML blocks, where neither
// Markdown nor GitHub's links, mentions and emoji apply.
func JobSummary(r *Report, room int) string {
	var out strings.Builder
	v, s := verdictOf(r), Summarise(concerning(r.Results))
	marks := map[Outcome]string{Pass: "✅", Fail: "❌", Error: "❓", Warn: "⚠️", Known: "📌"}
	fmt.Fprintf(&out, "\n## %s MCP conformance: %s\n\n<p>%s</p>\n\n%s\n\n", marks[v.Outcome], strings.ToLower(v.Words), code(whatWasTested(r.Server)), v.Meaning)
	fmt.Fprintf(&out, "| Pass | Fail | Warn | Known | Error | Skip |\n|--:|--:|--:|--:|--:|--:|\n| %d | %d | %d | %d | %d | %d |\n\n", s.Pass, s.Fail, s.Warn, s.Known, s.Error, s.Skip)

	var blocks []string
	for _, stale := range r.Stale {
		blocks = append(blocks, "<p>"+marks[Fail]+" Stale: "+code(stale)+"</p>")
	}
	entries, defaults := foldDefaults(gravestFirst(r.Results...))
	for _, e := range entries {
		link := ""
		if url := specLink(e.result, e.finding); url != "" {
			link = `<p><a href="` + html.EscapeString(url) + `">Read the rule</a></p>`
		}
		blocks = append(blocks, fmt.Sprintf("<details><summary>%s %s %s</summary><pre>%s</pre>%s</details>",
			marks[e.finding.Outcome], code(e.place()), code(jsonval.Clip(e.finding.Message, 160)), oneLineHTML(e.text()), link))
	}
	for _, sentence := range defaults {
		blocks = append(blocks, "<p>"+marks[Warn]+" "+code(sentence)+"</p>")
	}
	var overview strings.Builder
	terminal := Text{Out: &overview}
	terminal.clients(r.Clients)
	terminal.tokens(r.ToolTokens)
	terminal.advice(r.Advice)
	for line := range strings.Lines(overview.String()) {
		blocks = append(blocks, "<p>"+code(strings.TrimSpace(line))+"</p>")
	}
	if lines := r.Coverage.Lines(); lines != nil {
		blocks = append(blocks, "<p>Coverage: "+code(strings.Join(lines, "; "))+"</p>")
	}
	for _, note := range r.Notes {
		blocks = append(blocks, "<p>Note: "+code(note)+"</p>")
	}
	var skips strings.Builder
	for _, group := range skipsByReason(concerning(r.Results)) {
		fmt.Fprintf(&skips, "<li>%d: %s</li>", len(group), code(group[0].Reason))
	}
	if skips.Len() > 0 {
		blocks = append(blocks, "<details><summary>Why scenarios were skipped</summary><ul>"+skips.String()+"</ul></details>")
	}
	const lastLine = 100
	for i, block := range blocks {
		if out.Len()+len(block)+lastLine > room {
			fmt.Fprintf(&out, "%d more entries do not fit here; the log has them.\n\n", len(blocks)-i)
			break
		}
		out.WriteString(block + "\n\n")
	}
	return out.String()
}

func code(text string) string { return "<code>" + oneLineHTML(Plain(text)) + "</code>" }

func oneLineHTML(text string) string {
	return strings.ReplaceAll(html.EscapeString(text), "\n", "&#10;")
}
