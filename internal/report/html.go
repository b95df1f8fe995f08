package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
)

// maxUnfolded is the length beyond which a frame is folded, unless the finding is about it.
const maxUnfolded = 300

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// page is what the template is given.
type page struct {
	*Report
	Policy  string
	Style   template.CSS
	Script  template.JS
	Verdict verdict
	Counts  []outcomeCount
	Grid    grid
	Scores  []score
	Found   []pageResult // those with findings, the gravest first
	Skipped [][]pageResult
	Passed  []pageResult

	Defaults   []pageResult // those that only warn of the SDK's defaults
	OnDefaults []string
	SkipCount  int
}

type pageResult struct {
	Result
	Cell int
	Open bool
}

// The lines of a finding's detail, and the frames of its transcript.
type (
	detailLine   struct{ Class, Text string }
	timelineStep struct {
		Frame
		Missing int // how many frames are left out before it
		Folded  bool
	}
)

// HTML returns the report as one page that needs no other file.
func HTML(r *Report) ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		"plain": PlainLines, "listed": listed, "serverName": serverName, "specLink": specLink,
		"mark": mark, "detailLines": detailLines, "timeline": timeline, "imageURL": imageURL,
		"whose": whose, "rejectionsOf": rejectionsOf, "rejectionWords": rejectionWords,
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, newPage(r))
	return out.Bytes(), err
}

func newPage(r *Report) page {
	results := concerning(r.Results)
	s := Summarise(results)
	p := page{
		Report: r, Verdict: verdictOf(r), Grid: newGrid(results), Scores: scorecard(r.Results),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'", hashSource(pageStyle), hashSource(pageScript)),
		Counts: []outcomeCount{{Fail, s.Fail}, {Error, s.Error}, {Warn, s.Warn}, {Known, s.Known}, {Pass, s.Pass}, {Skip, s.Skip}},
	}
	show := func(res Result) pageResult {
		res.Findings = slices.SortedStableFunc(slices.Values(res.Findings), byCost)
		return pageResult{Result: res, Cell: p.Grid.cells[placeOf(res)].ID}
	}
	for _, res := range results {
		switch {
		case res.Outcome == Skip:
			p.SkipCount++
		case res.Outcome == Pass || len(res.Findings) == 0:
			p.Passed = append(p.Passed, show(res))
		case !slices.ContainsFunc(res.Findings, func(f Finding) bool { return !isDefault(f) }):
			p.Defaults = append(p.Defaults, show(res))
		default:
			p.Found = append(p.Found, show(res))
		}
	}
	_, p.OnDefaults = foldDefaults(gravestFirst(results...))
	slices.SortStableFunc(p.Found, func(a, b pageResult) int { return byCost(a.Findings[0], b.Findings[0]) })
	if len(p.Found) > 0 {
		p.Found[0].Open = p.Found[0].Outcome != Known
	}
	for _, group := range skipsByReason(results) {
		shown := make([]pageResult, len(group))
		for i, res := range group {
			shown[i] = show(res)
		}
		p.Skipped = append(p.Skipped, shown)
	}
	return p
}

// hashSource names a style or a script in a content security policy.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// imageURL returns an image as a data URL, or "" if it is of no type that a golden can have.
// A report that was read from a file could name any other. In an img element, an SVG runs no script.
func imageURL(img Image) template.URL {
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"}, img.MimeType) {
		return ""
	}
	return template.URL("data:" + img.MimeType + ";base64," + base64.StdEncoding.EncodeToString(img.Data))
}

// mark tells outcomes apart without colour.
func mark(o Outcome) string {
	return map[Outcome]string{Pass: "✓", Fail: "✕", Warn: "!", Error: "?", Known: "≈", Skip: "○"}[o]
}

// detailLines classes the lines that follow the start of a unified diff's first hunk.
func detailLines(detail string) []detailLine {
	var lines []detailLine
	inDiff := false
	for text := range strings.SplitSeq(strings.TrimSuffix(detail, "\n"), "\n") {
		line := detailLine{Text: text}
		switch {
		case strings.HasPrefix(text, "@@ -"):
			inDiff, line.Class = true, "hunk"
		case inDiff && strings.HasPrefix(text, "+"):
			line.Class = "added"
		case inDiff && strings.HasPrefix(text, "-"):
			line.Class = "removed"
		}
		lines = append(lines, line)
	}
	return lines
}

func timeline(frames []Frame) []timelineStep {
	steps, last := make([]timelineStep, len(frames)), 0
	for i, f := range frames {
		steps[i], last = timelineStep{f, max(0, f.Seq-last-1), !f.Marked && len(f.Text) > maxUnfolded}, f.Seq
	}
	return steps
}
