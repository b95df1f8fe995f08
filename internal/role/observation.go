package role

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Observation is all that a server said about one operation, in one reply or several.
type Observation struct {
	op     *Operation
	vars   jq.Vars
	began  time.Time
	handle any

	replies []*reply.Reply
	found   []string // the names of markers
	seen    map[string]bool
	repeats []string
	running *bool // as of the last reply that said so
	waiting any
	items   int // the objects in the results of the last reply

	words, lastWords []string
	numbers          []int
	cuts             int // the replies that hold part of a marker

	largestPage int   // the most results in one reply
	lastPage    int   // the results in the last reply
	limits      []int // that the call had
	isPaged     bool  // the reads of a command take a place
	isStuck     bool  // they do, and no reply has named one

	firstReply, firstResult, lastResult, end time.Duration
	resultsWhileRunning                      bool
}

// Observe begins an observation with the reply to a call that was sent at began, and came after took.
func (op *Operation) Observe(ctx context.Context, vars jq.Vars, first *reply.Reply, began time.Time, took time.Duration) (*Observation, error) {
	o := &Observation{op: op, vars: vars, began: began, handle: vars["handle"], seen: map[string]bool{}, firstReply: took}
	o.limits = op.limits(ctx, vars)
	if err := o.findHandle(ctx, first); err != nil {
		return nil, err
	}
	_, err := o.add(ctx, op, first, took)
	return o, err
}

func (o *Observation) findHandle(ctx context.Context, first *reply.Reply) (err error) {
	if o.handle != nil || first.Failed {
		return nil
	}
	if o.op.Reads("handle") {
		o.handle, err = o.op.Read(ctx, "handle", first, o.vars)
		return err
	}
	var taker *Operation
	switch o.op.name {
	case "add":
		o.handle = first.Handle("", o.echoed()) // it also tells a document in a later reply
		return nil
	case "start":
		taker = cmp.Or(o.op.Sibling("read"), o.op.Sibling("input"), o.op.Sibling("stop"))
	case "content", "names":
		taker = cmp.Or(o.op.Sibling("more"), o.op.Sibling("stop"))
	}
	if taker != nil && taker.Takes("handle") {
		o.handle = first.Handle(taker.Carrier(ctx, "handle").Name(), o.echoed())
	}
	return nil
}

// Handle returns the id that the server gave to the search, the command or the document, or nil.
func (o *Observation) Handle() any { return o.handle }

// add takes in a reply of op that came at a time after the beginning, and returns the markers in it.
func (o *Observation) add(ctx context.Context, op *Operation, r *reply.Reply, at time.Duration) ([]string, error) {
	o.replies = append(o.replies, r)
	o.noteWords(r)
	names, err := o.results(ctx, op, r)
	if err != nil {
		return nil, err
	}
	o.lastPage = len(names)
	o.largestPage = max(o.largestPage, o.lastPage)
	for _, name := range names {
		if !o.seen[name] {
			o.seen[name] = true
			o.found = append(o.found, name)
			o.firstResult = cmp.Or(o.firstResult, at)
			o.lastResult = at
		}
	}
	if r.Failed {
		return names, nil
	}
	running, known := r.Running()
	if op.Reads("done") {
		done, err := op.Read(ctx, "done", r, o.vars)
		if err != nil {
			return nil, err
		}
		running, known = done != true, true
	}
	o.running = nil
	if known {
		o.running = &running
	}
	if known && !running {
		o.end = cmp.Or(o.end, at)
	}
	o.resultsWhileRunning = o.resultsWhileRunning || known && running && len(names) > 0
	if op.Reads("waiting") {
		waiting, err := op.Read(ctx, "waiting", r, o.vars)
		o.waiting = waiting == true
		return names, err
	}
	return names, nil
}

// results returns the markers of a reply, and notes those that are in more than one of its items.
func (o *Observation) results(ctx context.Context, op *Operation, r *reply.Reply) ([]string, error) {
	names := r.Markers()
	var items []any
	if op.Reads("items") {
		value, err := op.Read(ctx, "items", r, o.vars)
		if err != nil {
			return nil, err
		}
		items = jsonval.Array(value)
		names = reply.Markers(string(jsonval.Encode(items)))
	} else if arrays := r.Arrays(); len(arrays) > 0 {
		items = jsonval.Array(r.Data, arrays[0]...)
	}
	o.items = len(slices.DeleteFunc(slices.Clone(items), func(item any) bool { return jsonval.Map(item) == nil }))
	if op.Role() == Ranking { // a search may rightly give a file several rows
		var all []string
		for _, item := range items {
			all = append(all, reply.Markers(string(jsonval.Encode(item)))...)
		}
		o.noteRepeats(all, map[string]bool{})
		return names, nil
	}
	// Now and then a random id holds a marker.
	inHandle := reply.Markers(jsonval.String(o.handle))
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(inHandle, name) }), nil
}

func (o *Observation) noteRepeats(names []string, earlier map[string]bool) {
	for _, name := range names {
		if earlier[name] {
			o.repeats = append(o.repeats, name)
		}
		earlier[name] = true
	}
}

// echoed returns the texts of the request, which a reply may repeat.
func (o *Observation) echoed() (texts []string) {
	for _, value := range o.vars {
		texts = append(texts, strings.TrimSpace(jsonval.String(value)))
	}
	if o.handle != nil {
		texts = append(texts, fmt.Sprint(o.handle))
	}
	return texts
}

// cutWord matches the words with which a reply before the last one may tell of a cut.
// Its other words are no sign of one, since a long result takes more replies than a short one.
var cutWord = regexp.MustCompile(`(?i)truncat|omit|drop|discard|skipp|elided|clipp|overflow|^cut$|…|\.\.\.`)

// noteWords adds the words of the latest reply.
func (o *Observation) noteWords(r *reply.Reply) {
	words, numbers := r.Words(o.echoed())
	o.words = append(o.words, words...)
	o.numbers = append(o.numbers, numbers...)
	if len(o.replies) == 1 || !r.Failed {
		o.lastWords = words
	}
	if r.CutsMarker() {
		o.cuts++
	}
}

// Value returns the observation as a scenario sees it.
func (o *Observation) Value() jsonval.Object {
	var texts []string
	for _, r := range o.replies {
		texts = append(texts, r.Text)
	}
	cutWords := slices.DeleteFunc(slices.Clone(o.words), func(word string) bool { return !cutWord.MatchString(word) })
	last := o.replies[len(o.replies)-1]
	ms := jsonval.Object{
		"reply": int(o.firstReply.Milliseconds()), "firstResult": int(o.firstResult.Milliseconds()),
		"end": int(max(o.end, o.lastResult).Milliseconds()), "saidEnded": nil,
	}
	if o.end != 0 {
		ms["saidEnded"] = int(o.end.Milliseconds())
	}
	value := jsonval.Object{
		"found": array(o.found), "repeats": array(o.repeats), "cuts": o.cuts,
		"text": strings.Join(texts, "\n"), "failed": o.replies[0].Failed, "items": o.items, "replies": len(o.replies),
		"largestPage": o.largestPage, "lastPage": o.lastPage, "limits": set(o.limits),
		"paged": o.isPaged, "stuck": o.isStuck && len(last.Markers()) > 0, "error": nil,
		"words": set(o.words), "lastWords": set(slices.Concat(o.lastWords, cutWords)), "numbers": set(o.numbers),
		"handle": o.handle, "waiting": o.waiting, "running": nil, "resultsWhileRunning": o.resultsWhileRunning,
		"ms": ms,
	}
	if last.Failed {
		value["error"] = last.Text
	}
	if o.running != nil {
		value["running"] = *o.running
	}
	return value
}

func array[T any](items []T) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}

func set[T cmp.Ordered](items []T) []any {
	return array(slices.Compact(slices.Sorted(slices.Values(items))))
}
