package peers

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

func openMemories(tb testing.TB, data string) *sqlite3.Conn {
	tb.Helper()
	conn, err := sqlite3.Open(filepath.Join(data, "memory.db"))
	must(tb, err)
	tb.Cleanup(func() { conn.Close() })
	must(tb, fts5.Register(conn))
	must(tb, conn.BusyTimeout(callLimit))
	return conn
}

func prepare(tb testing.TB, conn *sqlite3.Conn, sql string) *sqlite3.Stmt {
	tb.Helper()
	stmt, _, err := conn.Prepare(sql)
	must(tb, err)
	tb.Cleanup(func() { stmt.Close() })
	return stmt
}

// fillMemories adds notes of 8 to 30 consecutive words, and Rekindle's index over the same rows.
func fillMemories(d *driver, data string, words []string, count int) *sqlite3.Conn {
	storeMemory(d, "The first note makes the file.")
	conn := openMemories(d.tb, data)
	insert := prepare(d.tb, conn, "INSERT INTO memories (content, importance) VALUES (?, ?)")
	random := rand.New(rand.NewPCG(1, 2))
	for left := count - 1; left > 0; left -= 50_000 {
		must(d.tb, conn.Exec("PRAGMA cache_size = -64000; BEGIN IMMEDIATE"))
		for range min(left, 50_000) {
			at := random.IntN(len(words) - 30)
			must(d.tb, insert.BindText(1, strings.Join(words[at:at+8+random.IntN(23)], " ")))
			must(d.tb, insert.BindInt(2, 1+random.IntN(10)))
			must(d.tb, insert.Exec())
		}
		must(d.tb, conn.Exec("COMMIT"))
		d.call("search_memory", arguments{"query": "note"}) // indexes the new rows
	}
	must(d.tb, conn.Exec(`CREATE VIRTUAL TABLE rekindle USING fts5 (content, category, project, content = memories, content_rowid = seq);
		INSERT INTO rekindle (rekindle) VALUES ('rebuild'); PRAGMA wal_checkpoint(truncate)`))
	return conn
}

func p95(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(0.95*float64(len(values))))-1]
}

// BenchmarkMemoryQuery times whole calls of ours, with MCP and the retrieval counts,
// against Rekindle's bare query in this process, on the same file and the same SQLite.
func BenchmarkMemoryQuery(b *testing.B) {
	c := loadCranfield(b)
	var words []string
	for _, name := range slices.Sorted(maps.Keys(c.Docs)) {
		words = append(words, strings.Fields(c.Docs[name])...)
	}
	server := product.Build(b, product.Server)
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			data := b.TempDir()
			d := driveMemory(b, server, data)
			theirs := prepare(b, fillMemories(d, data, words, count), `SELECT m.* FROM rekindle JOIN memories m ON m.seq = rekindle.rowid
				WHERE rekindle MATCH ? ORDER BY bm25(rekindle) * m.importance / 10.0 LIMIT 10`)
			for _, kind := range []string{"questions", "keywords"} {
				b.Run(kind, func(b *testing.B) {
					d.tb = b
					var ourTimes, theirTimes []float64
					for i := 0; b.Loop(); i++ {
						query := strings.Fields(c.Queries[i%len(c.Queries)].Query)
						if kind == "keywords" { // the longest words, so that a stop list gains nothing
							slices.SortStableFunc(query, func(a, b string) int { return len(b) - len(a) })
							query = query[:3]
						}
						start := time.Now()
						found, _ := member[int](d.call("search_memory", arguments{"query": strings.Join(query, " ")}), "count")
						ourTimes = append(ourTimes, time.Since(start).Seconds()*1000)
						if found != 10 {
							b.Fatalf("%q found %d memories; want 10", query, found)
						}
						start = time.Now()
						must(b, theirs.BindText(1, `"`+strings.Join(query, `" OR "`)+`"`))
						must(b, theirs.Exec())
						theirTimes = append(theirTimes, time.Since(start).Seconds()*1000)
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(p95(ourTimes), "p95-ms")
					b.ReportMetric(p95(theirTimes), "rekindle-p95-ms")
					b.ReportMetric(p95(ourTimes)/p95(theirTimes), "of-rekindle")
				})
			}
		})
	}
}
