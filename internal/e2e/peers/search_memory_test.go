package peers

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

const million = 1_000_000

func TestAMillionMatchesFitInMemory(t *testing.T) {
	testkit.SkipUnlessFull(t)
	if runtime.GOOS != "linux" {
		t.Skip("peak memory is read from Linux's /proc")
	}
	const limit = 150e6
	d, _ := searchMillion(t)
	peak := float64(d.peakMemory())
	t.Logf("peak resident memory: %.0f MB", peak/1e6)
	if peak >= limit {
		t.Errorf("want less than %.0f MB", limit/1e6)
	}
}

// BenchmarkLastPage reports the median ratio of the time for the last 100 of a
// million rows to that for the first 100.
func BenchmarkLastPage(b *testing.B) {
	const length = 100
	d, id := searchMillion(b)
	var ratios []float64
	for round := 0; b.Loop(); round++ {
		var took [2]float64
		for i := range took {
			which, start := (i+round)%2, time.Now()
			reply := d.call("get_more_search_results", arguments{"sessionId": id, "offset": which * (million - length), "length": length})
			took[which] = time.Since(start).Seconds()
			if n := countRows(reply); n != length {
				b.Fatalf("a page has %d rows; want %d", n, length)
			}
		}
		ratios = append(ratios, took[1]/took[0])
	}
	b.ReportMetric(median(ratios), "last/first")
}

// searchMillion has the reference server find a million distinct lines of 60
// bytes in 1,000 files, and reads them all.
func searchMillion(tb testing.TB) (d *driver, sessionID string) {
	tb.Helper()
	const files = 1000
	root := resolved(tb, tb.TempDir())
	var text []byte
	for file := range files {
		text = text[:0]
		for line := range million / files {
			text = fmt.Appendf(text, "entry %03d-%03d holds a needle among some more ordinary words\n", file, line)
		}
		must(tb, os.WriteFile(filepath.Join(root, fmt.Sprintf("%03d.log", file)), text, 0o600))
	}
	d = driveReference(tb, product.Build(tb, product.Server), "search", root)
	rows := 0
	sessionID = d.search(searchQuery{pattern: "needle"}.arguments(root), func(reply []byte) { rows += countRows(reply) })
	if rows != million {
		tb.Fatalf("read %d rows; want %d", rows, million)
	}
	return d, sessionID
}
