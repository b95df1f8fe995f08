package search

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// The layouts here are Desktop Commander's, which prompts and parsers rely on.

// summary is one entry of the list of searches.
type summary struct {
	status
	SearchType string `json:"searchType"`
	Pattern    string `json:"pattern"`
}

func startProse(p page, content bool) string {
	var b strings.Builder
	what := "file"
	if content {
		what = "content"
	}
	fmt.Fprintf(&b, "Started %s search session: %s\nPattern: \"%s\"\nPath: %s\n", what, p.SessionID, oneLine(p.pattern), oneLine(p.path))
	fmt.Fprintf(&b, "Status: %s\nRuntime: %dms\nTotal results: %d\n\n", p.label("RUNNING"), p.runtime.Milliseconds(), p.TotalMatches)
	if p.count > 0 {
		b.WriteString("Initial results:\n")
		writeRows(&b, &p)
		if more := p.TotalRows - p.count; more > 0 {
			fmt.Fprintf(&b, "... and %d more results\n", more)
		}
		b.WriteString("\n")
	}
	if p.State == stateRunning {
		b.WriteString("🔄 Search in progress. Use get_more_search_results to read on.\n")
	}
	writeEnding(&b, p)
	return strings.TrimRight(b.String(), "\n")
}

func pageProse(p page, tail bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Search session: %s\nStatus: %s\nRuntime: %ds\n", p.SessionID, p.label("IN PROGRESS"), int(p.runtime.Seconds()))
	fmt.Fprintf(&b, "Total results found: %d (%d matches)\n", p.TotalRows, p.TotalMatches)
	switch {
	case p.count > 0 && tail && p.first+p.count == p.TotalRows:
		fmt.Fprintf(&b, "Showing last %d results\n\nResults:\n", p.count)
	case p.count > 0:
		fmt.Fprintf(&b, "Showing results %d-%d\n\nResults:\n", p.first, p.first+p.count-1)
	case p.State == stateRunning:
		b.WriteString("\nNo results yet, search is still running...\n")
	case p.TotalRows == 0:
		b.WriteString("\nNo matches found.\n")
	default:
		b.WriteString("\nNo results in this range.\n")
	}
	writeRows(&b, &p)
	b.WriteString("\n")
	if p.NextOffset != nil {
		fmt.Fprintf(&b, "📖 More results available. Use get_more_search_results with offset: %d\n", *p.NextOffset)
	}
	writeEnding(&b, p)
	return strings.TrimRight(b.String(), "\n")
}

func listProse(searches []summary) string {
	if len(searches) == 0 {
		return "No active searches."
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Active Searches (%d):", len(searches))
	for _, s := range searches {
		icon := "✅"
		switch s.State {
		case stateRunning:
			icon = "🔄"
		case stateFailed:
			icon = "❌"
		}
		fmt.Fprintf(&b, "\n\nSession: %s\n  Type: %s\n  Pattern: \"%s\"\n  Status: %s %s\n  Runtime: %ds\n  Results: %d",
			s.SessionID, s.SearchType, oneLine(s.Pattern), icon, s.label("RUNNING"), int(s.runtime.Seconds()), s.TotalRows)
	}
	return b.String()
}

func (s status) label(running string) string {
	switch s.State {
	case stateRunning:
		return running
	case statePartial:
		return fmt.Sprintf("COMPLETED (partial: %s)", s.Reason)
	case stateFailed:
		return "ERROR"
	}
	return "COMPLETED"
}

// writeRows indents context, to tell it from matches.
func writeRows(b *strings.Builder, p *page) {
	b.Grow(p.weight - p.count*rowWeight/2 + 512)
	var where, line []byte
	for r := range p.rows() {
		if r.moved {
			where = appendOneLine(where[:0], r.file)
			if len(r.part) > 0 {
				where = appendOneLine(append(where, ':'), r.part)
			}
		}
		line = line[:0]
		switch r.kind {
		case kindFile:
			b.WriteString("📁 ")
		case kindContext:
			b.WriteString("  📄 ")
		default:
			b.WriteString("📄 ")
		}
		if r.sheet {
			line = strconv.AppendInt(append(line, "!Row"...), int64(r.line), 10)
		}
		if r.kind != kindFile {
			line = strconv.AppendInt(append(line, ':'), int64(r.line), 10)
			line = appendOneLine(append(line, " - "...), r.text)
		}
		line = append(line, '\n')
		b.Write(where)
		b.Write(line)
	}
}

// appendOneLine is oneLine, with a short cut for printable ASCII.
func appendOneLine(dst, text []byte) []byte {
	for _, c := range text {
		if c-' ' > '~'-' ' && c != '\t' {
			return append(dst, oneLine(string(text))...)
		}
	}
	return append(dst, text...)
}

func writeEnding(b *strings.Builder, p page) {
	switch p.State {
	case stateComplete:
		b.WriteString("✅ Search completed.\n")
	case statePartial:
		fmt.Fprintf(b, "⚠️  Results are partial: %s.\n", p.Reason.explain())
	case stateFailed:
		b.WriteString("❌ Search failed.\n")
	}
	for _, note := range p.Notes {
		fmt.Fprintf(b, "Note: %s\n", oneLine(note))
	}
	if len(p.Warnings) > 0 {
		b.WriteString("⚠️  Warning: Some files were inaccessible or not searched to the end:\n")
	}
	for _, w := range p.Warnings {
		fmt.Fprintf(b, "  %s\n", oneLine(w))
	}
}

func (r reason) explain() string {
	switch r {
	case reasonTimeout:
		return "the search ran out of time; raise timeout_ms, or set it to 0"
	case reasonMaxResults:
		return "there are more matches than maxResults"
	case reasonExactMatch:
		return "the search stopped at the first file of that name; set earlyTermination to false for all"
	case reasonMemory:
		return "they reached the memory limit; narrow the search"
	}
	return "the search was stopped"
}

// oneLine escapes control characters, so that a file's name or text cannot
// pass for a row of its own or drive a terminal.
func oneLine(s string) string {
	unsafe := func(r rune) bool { return r != '\t' && unicode.IsControl(r) }
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if unsafe(r) {
			fmt.Fprintf(&b, `\x%02x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
