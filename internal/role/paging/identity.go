package paging

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Items are told apart by their id. One without an id is told by its members, apart
// from those that depend on the call and not on the item: its place, a cursor, a time.

// recent is how near to now a time must be to count as the time of the call.
const recent = 2 * time.Minute

var placeName = regexp.MustCompile(`^(index|idx|i|rank|position|pos|row|rownumber|offset|page|cursor)$`)

func idOf(item any) any {
	for _, name := range []string{"id", "_id", "uuid", "ID", "Id"} {
		if id := jsonval.Get(item, name); id != nil {
			return id
		}
	}
	return nil
}

func (p *Pager) hasID(item any) bool { return idOf(item) != nil && !p.volatile["id"] && !p.sharedIDs }

// haveSharedIDs reports whether different items have one id, as the revisions of a document may.
func haveSharedIDs(items []any) bool {
	byID := map[string]any{}
	for _, item := range items {
		id := fmt.Sprint(idOf(item))
		if other, seen := byID[id]; seen && idOf(item) != nil && !jsonval.Equal(item, other) {
			return true
		}
		byID[id] = item
	}
	return false
}

func (p *Pager) keys(items []any) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = p.key(item)
	}
	return keys
}

func (p *Pager) key(item any) string {
	if p.known != nil {
		if names := reply.Markers(string(jsonval.Encode(item))); len(names) > 0 {
			return reply.Marker(names[0])
		}
	}
	if p.hasID(item) {
		return "id " + fmt.Sprint(idOf(item))
	}
	var parts []string
	reply.Visit(item, func(name string, leaf any) {
		// An item that is nothing but a number or a time has no other identity.
		if name == "" || p.tellsItem(name) && !isRecent(leaf) {
			parts = append(parts, fmt.Sprint(leaf))
		}
	})
	return strings.Join(parts, ", ")
}

func isRecent(leaf any) bool {
	moment, err := time.Parse(time.RFC3339Nano, jsonval.String(leaf))
	if n, isNumber := jsonval.Float(leaf); isNumber {
		near := func(perSecond float64) bool {
			return math.Abs(n/perSecond-float64(time.Now().Unix())) < recent.Seconds()
		}
		return near(1) || near(1e3) || near(1e6) || near(1e9)
	}
	return err == nil && time.Since(moment).Abs() < recent
}

func (p *Pager) tellsItem(member string) bool {
	return !p.volatile[member] && !placeName.MatchString(reply.Plain(member))
}

// learnVolatile takes two lists that should begin with the same items, and notes the members that depend on the call.
// Those are the ones that differ, if the others are enough to show that the items are the same.
func (p *Pager) learnVolatile(a, b []any) {
	n := min(len(a), len(b))
	x, y := columns(a[:n]), columns(b[:n])
	rows := make([]string, n)
	var differing []string
	for name, column := range x {
		if !slices.Equal(column, y[name]) {
			differing = append(differing, name)
		} else if p.tellsItem(name) {
			for i, value := range column {
				rows[i] += value
			}
		}
	}
	if n < 2 || len(distinct(rows)) < n {
		return
	}
	for _, name := range differing {
		p.volatile[name] = true
	}
}

// learnFresh takes the items of two equal requests, and notes the members that have no value in common.
// Where the data has changed instead, most of their values are still there.
func (p *Pager) learnFresh(a, b []any) {
	y := columns(b)
	for name, column := range columns(a) {
		if len(y[name]) > 0 && !slices.ContainsFunc(column, func(value string) bool { return value != "" && slices.Contains(y[name], value) }) {
			p.volatile[name] = true
		}
	}
}

// columns returns, for the name of each member, its value in each of the items.
func columns(items []any) map[string][]string {
	all := map[string][]string{}
	for i, item := range items {
		reply.Visit(item, func(name string, leaf any) {
			if all[name] == nil {
				all[name] = make([]string, len(items))
			}
			all[name][i] += fmt.Sprint(leaf) + "\n"
		})
	}
	return all
}
