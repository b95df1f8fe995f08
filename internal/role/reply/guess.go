package reply

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	saysRunning = regexp.MustCompile(`(?i)\b(still (running|searching)|is running|in.progress|waiting for input|not (yet )?(complete|finished|done))|(status|state)\W{1,4}running|[\[(]running[\])]`)
	saysEnded   = regexp.MustCompile(`(?i)\b(completed?|finished|exited|exit (code|status)|terminated|stopped)\b`)

	// A handle in prose has a digit, which tells it from the next word of a sentence.
	namedHandle = regexp.MustCompile(`(?i)(?:\b|_)(?:pid|id|handle|token)\b[ :=#"'*\x60]*([\w.:-]*\d[\w:-]*)`)
	nounHandle  = regexp.MustCompile(`(?i)\b(?:session|search|process|job|task|terminal|shell|command|memory|note|document|as)\b[ :=#"'*\x60]*([\w.:-]*\d[\w:-]*)`)
)

// Running reports whether the reply says that its search or command goes on, and whether it says either way.
func (r *Reply) Running() (running, known bool) {
	if done, found := r.Flag("done isdone complete iscomplete completed finished isfinished exited hasexited ended"); found {
		return !done, true
	}
	if running, found := r.Flag("running isrunning stillrunning alive isalive"); found {
		return running, true
	}
	for _, name := range []string{"state", "status"} {
		switch Plain(jsonval.String(r.fields[name])) {
		case "running", "inprogress", "pending", "searching", "working", "waiting", "waitingforinput", "started", "queued", "busy", "active":
			return true, true
		case "complete", "completed", "done", "finished", "exited", "ended", "failed", "stopped", "terminated", "killed", "cancelled", "canceled":
			return false, true
		}
	}
	if _, found := r.Number("exitcode exitstatus returncode"); found {
		return false, true
	}
	ends := r.proseEnds()
	running = saysRunning.MatchString(ends)
	return running, running || saysEnded.MatchString(ends)
}

// Handle returns the id that the reply gives to a search, a command or a document, or nil.
// argument is the name under which other tools take that id. The request's own texts in echoed are no ids.
func (r *Reply) Handle(argument string, echoed []string) any {
	names := Plain(argument) + " handle sessionid searchid processid jobid taskid terminalid pid id uuid session"
	for name := range strings.FieldsSeq(names) {
		value := r.fields[name]
		if _, isNumber := jsonval.Float(value); isNumber || jsonval.String(value) != "" {
			return value
		}
	}
	for _, name := range jsonval.SortedKeys(jsonval.Map(r.Data)) {
		if value := jsonval.Get(r.Data, name); idName.MatchString(name) && !isComposite(value) {
			return value
		}
	}
	prose := without(r.proseEnds(), echoed)
	for _, pattern := range []*regexp.Regexp{namedHandle, nounHandle} {
		if match := pattern.FindStringSubmatch(prose); match != nil {
			return strings.TrimRight(match[1], ":")
		}
	}
	return nil
}

var idName = regexp.MustCompile(`[a-z](_id|Id|ID)$`)

// More reports whether the reply says that more results follow, and whether it says either way.
func (r *Reply) More() (more, known bool) {
	if more, found := r.Flag("hasmore hasnextpage hasnext hasmoreresults hasmorepages hasmoreitems more moreresults moreavailable"); found {
		return more, true
	}
	last, found := r.Flag("islast islastpage lastpage last")
	return found && !last, found
}

// Cursor returns the cursor of the next page, and whether the reply has a place for one.
// argument is the name under which it is sent, and sent is the cursor that asked for this page.
func (r *Reply) Cursor(argument string, sent any) (cursor any, found bool) {
	own := Plain(argument)
	cursor, found = r.Field("nextcursor nextpagetoken nexttoken nextpagecursor nextcontinuationtoken nextmarker next" + own + " next nextpage")
	if _, isFlag := cursor.(bool); !found || isFlag {
		// Under these names a reply may only repeat the request.
		cursor, found = r.Field("endcursor continuationtoken continuation " + own + " cursor pagetoken after")
		if sent != nil && fmt.Sprint(cursor) == fmt.Sprint(sent) {
			return nil, true
		}
	}
	if link, err := url.Parse(jsonval.String(cursor)); err == nil && link.Query().Has(argument) {
		return link.Query().Get(argument), true
	}
	if cursor == "" || cursor == false {
		return nil, true
	}
	return cursor, found
}

// Offset returns where the reply says that the next page begins, given where this one did.
func (r *Reply) Offset(argument string, sent int) (offset int, found bool) {
	if offset, found := r.Number("nextoffset nextstart nextindex next" + Plain(argument) + " next"); found {
		return offset, offset >= 0
	}
	offset, found = r.Number(Plain(argument) + " offset")
	return offset, found && offset > sent
}
