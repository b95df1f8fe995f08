package reply

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	saysRunning = regexp.MustCompile(`(?i)\b(still (running|searching)|is running|in.progress|waiting for input)|(status|state)\W{1,4}running|[\[(]running[\])]`)
	saysUnended = regexp.MustCompile(`(?i)\b(not|n't) (yet )?(complete|finished|done|exited)`)
	saysStopped = regexp.MustCompile(`(?i)\b(stopped|cancell?ed|aborted|killed|terminated)\b`)
	saysEnded   = regexp.MustCompile(`(?i)\b(completed?|finished|exited)\b|\bexit (code|status)\W{1,4}\d`)
)

// Running reports whether the reply says that its search or command goes on, and whether it says either way.
func (r *Reply) Running() (running, known bool) {
	// What was stopped is often said not to be complete, so that comes later.
	for name := range strings.FieldsSeq("stopped isstopped cancelled canceled iscancelled aborted killed terminated") {
		if r.fields[name] == true {
			return false, true
		}
	}
	if running, found := r.Flag("running isrunning stillrunning alive isalive"); found {
		return running, true
	}
	for _, name := range []string{"state", "status"} {
		switch Plain(jsonval.String(r.fields[name])) {
		case "running", "inprogress", "pending", "searching", "working", "waiting", "waitingforinput", "started", "queued", "busy", "active":
			return true, true
		case "complete", "completed", "done", "finished", "exited", "ended", "failed", "stopped", "terminated", "killed", "cancelled", "canceled", "aborted":
			return false, true
		}
	}
	if done, found := r.Flag("done isdone complete iscomplete completed finished isfinished exited hasexited ended"); found {
		return !done, true
	}
	if _, found := r.Number("exitcode exitstatus returncode"); found {
		return false, true
	}
	switch ends := r.proseEnds(); {
	case saysRunning.MatchString(ends):
		return true, true
	case saysStopped.MatchString(ends):
		return false, true
	case saysUnended.MatchString(ends):
		return true, true
	default:
		return false, saysEnded.MatchString(ends)
	}
}

// These are parts of regexps that find a handle in prose. A digit tells it from the next word of a
// sentence, and failing that, quotes or a joining sign do.
const (
	idWords    = `pid|id|handle|token`
	nouns      = `session|search|process|job|task|terminal|shell|command|memory|note|document|as`
	beforeID   = `\b[ :=#"'*\x60]*`
	withDigit  = beforeID + `([\w.:-]*\d[\w:-]*)`
	withJoiner = beforeID + `(\w+[_-][\w-]+)`
	inQuotes   = `[ :=]+["'\x60]([\w.:-]+)["'\x60]`
)

// Handle returns the id that the reply gives to a search, a command or a document, or nil.
// argument is the name under which other tools take that id. The request's own texts in echoed are no ids.
func (r *Reply) Handle(argument string, echoed []string) any {
	prose := without(r.proseEnds(), echoed)
	// A reply may have several ids, as in "session s1 (pid 12)", and the argument says which is wanted.
	own := Plain(argument)
	noun := cmp.Or(strings.TrimSuffix(own, "id"), "id")
	if id := r.idField(own); id != nil {
		return id
	}
	if id := idAfter(prose, own+"|"+noun+`(?:[ _]id)?`, withDigit); own != "" && id != nil {
		return id
	}
	if id := r.idField("handle sessionid searchid processid jobid taskid terminalid pid id uuid session"); id != nil {
		return id
	}
	for _, name := range jsonval.SortedKeys(jsonval.Map(r.Data)) {
		if value := jsonval.Get(r.Data, name); idName.MatchString(name) && isID(value) {
			return value
		}
	}
	for _, shape := range []string{withDigit, inQuotes, withJoiner} {
		if id := cmp.Or(idAfter(prose, idWords, shape), idAfter(prose, nouns, shape)); id != nil {
			return id
		}
	}
	return nil
}

func (r *Reply) idField(names string) any {
	for name := range strings.FieldsSeq(names) {
		if isID(r.fields[name]) {
			return r.fields[name]
		}
	}
	return nil
}

func isID(value any) bool {
	_, isNumber := jsonval.Float(value)
	return isNumber || jsonval.String(value) != ""
}

// idAfter returns what has this shape and follows one of these words, or nil.
func idAfter(prose, words, shape string) any {
	match := regexp.MustCompile(`(?i)(?:\b|_)(?:` + words + `)` + shape).FindStringSubmatch(prose)
	if match == nil {
		return nil
	}
	return strings.TrimRight(match[1], ":")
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
