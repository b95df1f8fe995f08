package peers

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// pollPause is the time between looks at whether Desktop Commander has finished.
const pollPause = 5 * time.Millisecond

// BenchmarkSearch times searches of Go's source tree from start_search to the
// last page, beside Desktop Commander and ripgrep, which is left to print in any
// order. An iteration is a round of every query on all three; a figure is the
// median of the rounds' ratios. Use an even -benchtime, such as 6x, and -timeout=30m.
func BenchmarkSearch(b *testing.B) {
	queries := []searchQuery{
		{name: "fold-rare", pattern: "quiescent", fold: true},
		{name: "fold-common", pattern: "error", fold: true},
		{name: "literal", pattern: "ReadFull"},
		{name: "alternation", pattern: "TODO|FIXME|XXX"},
		{name: "with-literal", pattern: `func \w+Reader\(`},
		{name: "classes", pattern: `\b[A-Z]{3,}_[0-9]{2,}\b`},
		{name: "no-literal", pattern: `[a-z]{3,}[0-9]{4,}[A-Z]`},
		{name: "non-ascii", pattern: "ΚΌΣΜΕ", fold: true},
		{name: "glob", pattern: "*_test.go", files: true},
		{name: "no-prefilter", pattern: `\w{30}\s\w{10}`},
	}
	root := testkit.GoSource(b)
	commander := driveDesktopCommander(b, root)
	reference := driveReference(b, product.Build(b, product.Server), "search", root)
	var out bytes.Buffer
	const ours, rg, dc = 0, 1, 2
	searchers := [...]func(searchQuery) int{
		ours: func(q searchQuery) (rows int) {
			reference.search(q.arguments(root), func(reply []byte) { rows += countRows(reply) })
			return rows
		},
		rg: func(q searchQuery) int { return bytes.Count(q.ripgrep(b, root, &out), []byte("\n")) },
		dc: func(q searchQuery) int { return commander.searchInProse(q.arguments(root)) },
	}
	// Whoever runs after Desktop Commander shares the machine with its clean-up,
	// so ours and ripgrep take turns at that.
	race := func(q searchQuery, round int) (ms [len(searchers)]float64, rows int) {
		q.hidden = true
		var found [len(searchers)]int
		for _, who := range [][]int{{ours, rg, dc}, {rg, ours, dc}}[round%2] {
			start := time.Now()
			found[who] = searchers[who](q)
			ms[who] = time.Since(start).Seconds() * 1000
		}
		found[rg] -= bytes.Count(out.Bytes(), []byte(": WARNING: stopped searching binary file after match"))
		if found[ours] != found[rg] || found[dc] != found[rg] {
			b.Fatalf("%s: we found %d rows, ripgrep %d and Desktop Commander %d", q.name, found[ours], found[rg], found[dc])
		}
		return ms, found[rg]
	}

	race(queries[0], 0) // fills the page cache
	results := make([]struct {
		rows           int
		ms, toRG, toDC []float64
	}, len(queries))
	for round := 0; b.Loop(); round++ {
		for i, q := range queries {
			ms, rows := race(q, round)
			r := &results[i]
			r.rows = rows
			r.ms = append(r.ms, ms[ours])
			r.toRG = append(r.toRG, ms[ours]/ms[rg])
			r.toDC = append(r.toDC, ms[ours]/ms[dc])
		}
	}
	var logRG, logDC, worst float64
	for i, r := range results {
		toRG, toDC := median(r.toRG), median(r.toDC)
		// A benchmark's log is cut at ten lines.
		fmt.Printf("%-12s %6d rows %7.1f ms %5.2f of ripgrep %6.3f of Desktop Commander\n", queries[i].name, r.rows, median(r.ms), toRG, toDC)
		logRG += math.Log(toRG)
		logDC += math.Log(toDC)
		worst = max(worst, toRG)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(math.Exp(logRG/float64(len(results))), "geomean/ripgrep")
	b.ReportMetric(math.Exp(logDC/float64(len(results))), "geomean/desktop-commander")
	b.ReportMetric(worst, "worst/ripgrep")
}

var proseSession = regexp.MustCompile(`search session: (\w+)`)

// searchInProse runs a search on Desktop Commander and counts the rows that it sends.
func (d *driver) searchInProse(args arguments) (rows int) {
	d.tb.Helper()
	mark := []byte(`\n📄 `)
	if args["searchType"] == "files" {
		mark = []byte(`\n📁 `)
	}
	reply := d.call("start_search", args)
	found := proseSession.FindSubmatch(reply)
	if found == nil {
		d.tb.Fatalf("start_search named no session: %.1000s", reply)
	}
	id := string(found[1])
	// Each call holds up its search, which polling would make several times slower.
	for d.runsRipgrep() {
		time.Sleep(pollPause)
	}
	for {
		reply = d.call("get_more_search_results", arguments{"sessionId": id, "offset": rows, "length": pageRows})
		n := bytes.Count(reply, mark)
		rows += n
		if !bytes.Contains(reply, []byte(`\n📖 `)) {
			return rows
		}
		if n < pageRows {
			time.Sleep(pollPause)
		}
	}
}

// runsRipgrep reports whether the server has a child named rg. It needs Linux.
func (d *driver) runsRipgrep() bool {
	d.tb.Helper()
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", d.group.Pid()))
	must(d.tb, err)
	for pid := range strings.FieldsSeq(string(children)) {
		if name, _ := os.ReadFile("/proc/" + pid + "/comm"); string(name) == "rg\n" {
			return true
		}
	}
	return false
}
