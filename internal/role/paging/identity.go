package paging

import (
	"fmt"
	"math"
	"regexp"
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
	if id := idOf(item); id != nil && !p.volatile["id"] {
		return "id " + fmt.Sprint(id)
	}
	var parts []string
	reply.Visit(item, func(name string, leaf any) {
		// An item that is nothing but a number or a time has no other identity.
		if name == "" || !p.volatile[name] && !placeName.MatchString(reply.Plain(name)) && !isRecent(leaf) {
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

// volatileMembers names the members that have no value in common between two walks.
// Where the data has changed instead, most of their values are still there.
func volatileMembers(a, b []any) map[string]bool {
	values := map[[2]string]bool{}
	volatile := map[string]bool{}
	reply.Visit(a, func(name string, leaf any) {
		values[[2]string{name, fmt.Sprint(leaf)}] = true
		volatile[name] = true
	})
	reply.Visit(b, func(name string, leaf any) {
		if values[[2]string{name, fmt.Sprint(leaf)}] {
			delete(volatile, name)
		}
	})
	return volatile
}
