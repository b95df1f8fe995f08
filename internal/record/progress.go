package record

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	busyWords     = `running|pending|queued|in[ _-]progress|working|processing|searching|indexing`
	maxStatusText = 200 // longer prose may use such a word for other reasons
)

var (
	busyState   = regexp.MustCompile(`(?i)^(` + busyWords + `|started|starting)$`)
	doneState   = regexp.MustCompile(`(?i)^(complete|completed|done|finished|succeeded|ready|partial|failed)$`)
	busyProse   = regexp.MustCompile(`(?i)\b(` + busyWords + `)\b`)
	nextKey     = regexp.MustCompile(`(?i)^next_?(offset|index|start)$`)
	closingTool = regexp.MustCompile(`(^|[^A-Za-z])(?i:complete|finish|close|mark|toggle|approve|resolve)($|[^a-z])`)
	pollingTool = regexp.MustCompile(`(?i)get|status|check|poll|wait|result`)
)

// series is the calls that follow one piece of work.
type series struct {
	step *step
	rows []any
	next string // the member that says where the next page starts
}

// progress is how far a reply says that the work has come.
type progress struct {
	key   string
	value any
	busy  bool
}

func progressOf(data jsonval.Object) (progress, bool) {
	for _, key := range []string{"state", "status", "phase"} {
		if state := jsonval.String(data, key); busyState.MatchString(state) || doneState.MatchString(state) {
			return progress{key, state, busyState.MatchString(state)}, true
		}
	}
	for _, key := range []string{"done", "complete", "isComplete", "is_complete", "finished"} {
		if done, ok := data[key].(bool); ok {
			return progress{key, done, !done}, true
		}
	}
	return progress{}, false
}

// rewriteForProgress rewrites a call whose reply depends on how far some work had come.
func (r *recorder) rewriteForProgress(s *step, text string) {
	if writingTool.MatchString(s.tool) || closingTool.MatchString(s.tool) {
		for _, v := range s.uses {
			v.edited = s.number
		}
	}
	p, stated := progressOf(s.data)
	if s.answered != s.sent || stated && r.collect(s, p) {
		return
	}
	key := s.tool + " " + s.args
	earlier := r.series[key]
	if earlier != nil && slices.ContainsFunc(s.uses, func(v *id) bool { return v.edited > earlier.step.number }) {
		earlier = nil // the client has changed the state itself, so it was not waiting
	}
	busy := p.busy || s.data == nil && len(s.uses) > 0 && len(text) <= maxStatusText && busyProse.MatchString(text)
	// To repeat a call that starts work would start more.
	follows := len(s.uses) > 0 || pollingTool.MatchString(s.tool)
	if writingTool.MatchString(s.tool) || !follows {
		if state, ok := p.value.(string); ok && busy && state != "pending" {
			s.value = nil
		}
		return
	}
	if earlier != nil && earlier.step.lets == nil && pollingTool.MatchString(s.tool) {
		earlier.step.line = ""
		earlier.step.value = nil
		r.markChanged(earlier.step)
	}
	delete(r.series, key)
	switch {
	case busy:
		r.series[key] = &series{step: s}
		if p.value != false && p.value != "pending" { // these two can also be lasting data, such as the state of an order
			s.value = nil
		}
		return
	case stated && (earlier != nil || len(s.uses) > 0 && pollingTool.MatchString(s.tool)):
		s.line = "poll -until " + script.Word(member(".data", p.key)+" == "+script.Literal(p.value)) + " " + s.target()
	case earlier != nil:
		s.line = "poll -until " + script.Word(".text | test("+script.Literal(busyProse.String())+") | not") + " " + s.target()
	default:
		return
	}
	r.dropStartingGolden(s)
}

// dropStartingGolden drops the golden of the call that began the work. Whether the work was already
// done when that call returned is a matter of timing.
func (r *recorder) dropStartingGolden(s *step) {
	for _, v := range s.uses {
		if _, stated := progressOf(v.source.data); stated && v.edited == 0 && v.source.value != nil && strings.HasPrefix(v.source.line, "call ") {
			v.source.value = nil
			r.markChanged(v.source)
		}
	}
}

// collect folds a page of work in progress into one command that reads all pages from the first.
func (r *recorder) collect(s *step, p progress) bool {
	rowsKey := longestArray(s.data)
	offset, given := jsonval.Int(s.params, "offset")
	if rowsKey == "" || len(s.uses) == 0 || offset < 0 || !given && nextOf(s.data) == "" {
		return false
	}
	start := s.uses[0]
	key := s.tool + " " + start.name
	pages := r.series[key]
	if pages == nil {
		pages = &series{step: s, rows: slices.Clone(jsonval.Array(start.source.data, rowsKey)), next: nextOf(start.source.data)}
	}
	if int(offset) > len(pages.rows) {
		return false
	}
	r.series[key] = pages
	page := jsonval.Array(s.data, rowsKey)
	end := int(offset) + len(page)
	if end > len(pages.rows) {
		pages.rows = append(pages.rows[:offset], page...)
	}
	next := nextOf(s.data)
	if next != "" {
		pages.next = next
	}
	r.dropStartingGolden(s)
	first := pages.step
	moveIDs(s, first, member("", rowsKey), int(offset))
	if first != s {
		s.line = ""
		s.value = nil
		if first.check != "" { // it has been read to its end
			return true
		}
	}
	rows := member(".data", rowsKey)
	state := member(".data", p.key)
	until := fmt.Sprintf("%s == %s and %s == []", state, script.Literal(p.value), rows)
	if pages.next != "" {
		until = member(".data", pages.next) + " == null"
	}
	length, limited := jsonval.Int(s.params, "length")
	if limit, ok := jsonval.Int(s.params, "limit"); ok {
		length = limit
		limited = true
	}
	first.filter = ""
	if p.busy || next != "" || end < len(pages.rows) || pages.next == "" && limited && int64(len(page)) == length {
		until = fmt.Sprintf("$n + (%s | length) >= %d", rows, len(pages.rows))
		first.filter = fmt.Sprintf(".[:%d]", len(pages.rows))
	} else {
		first.check = "expect " + script.Word("$last"+state) + " == " + script.Word(script.Literal(p.value)) + "\n"
	}
	own := maps.Clone(first.params)
	delete(own, "offset")
	args := strings.TrimSuffix(r.expression(&step{}, "", own), "}") + ", offset: $n}"
	first.line = strings.Join([]string{"collect -until", script.Word(until), script.Word(rows), script.Word(s.tool), script.Word(args)}, " ")
	first.value = append([]any{}, pages.rows...)
	r.markChanged(first)
	return true
}

// moveIDs says where the ids in a page are among all the rows that first collects.
func moveIDs(page, first *step, rows string, offset int) {
	inRow := regexp.MustCompile(`^(?:\.data|\(.*fromjson\))` + regexp.QuoteMeta(rows) + `\[(\d+)\](.*)$`)
	for _, v := range page.mentions {
		if page != first {
			v.seenIn = append(v.seenIn, first)
			first.mentions = append(first.mentions, v)
		}
		for _, place := range slices.Compact([]*id{v, v.latest}) {
			if place.source != page {
				continue
			}
			match := inRow.FindStringSubmatch(place.path)
			place.source = first
			place.path = ""
			if match != nil {
				row, _ := strconv.Atoi(match[1]) // index wrote it
				place.path = fmt.Sprintf(".[%d]%s", offset+row, match[2])
			}
		}
	}
}

func nextOf(data jsonval.Object) string {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if nextKey.MatchString(key) && data[key] != nil {
			return key
		}
	}
	return ""
}

// longestArray returns the member that most likely holds a page's rows, or "".
func longestArray(data jsonval.Object) (best string) {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if rows, ok := data[key].([]any); ok && key != "warnings" && key != "errors" && (best == "" || len(rows) > len(jsonval.Array(data, best))) {
			best = key
		}
	}
	return best
}
