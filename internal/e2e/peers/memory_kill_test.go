package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// A ledger maps each acknowledged id to the contents that it may have. "" means deleted.
type ledger map[string][]string

// fourAtOnce runs four writers, however few the cores, and joins their ledgers.
func fourAtOnce(t *testing.T, work func(t *testing.T, writer int, book ledger)) ledger {
	done := make(chan ledger)
	for writer := range 4 {
		go func() {
			book := ledger{}
			t.Run(fmt.Sprint("writer", writer), func(t *testing.T) { work(t, writer, book) })
			done <- book
		}()
	}
	all := ledger{}
	for range 4 {
		maps.Copy(all, <-done)
	}
	return all
}

// killDuringWrites sends a burst of writes and kills the server soon after it has acknowledged
// some. It reports whether any was unanswered.
func killDuringWrites(d *driver, random *rand.Rand, book ledger, label string) bool {
	type write struct{ tool, id, content string }
	const first = 100 // past the driver's own request ids
	var writes []write
	old := slices.DeleteFunc(slices.Sorted(maps.Keys(book)), func(id string) bool { return len(book[id]) > 1 || book[id][0] == "" })
	var burst bytes.Buffer
	for i := range 24 {
		w := write{"store_memory", "", fmt.Sprintf("%sn%d%s", label, i, strings.Repeat(" filler", random.IntN(600)))}
		args := arguments{"content": w.content}
		switch {
		case i == 1 && len(old) > 1:
			w.tool, w.id, args["id"] = "update_memory", old[0], old[0]
		case i == 2 && len(old) > 1:
			w, args = write{"delete_memory", old[1], ""}, arguments{"id": old[1]}
		}
		if w.id != "" {
			book[w.id] = append(book[w.id], w.content) // either, until it is acknowledged
		}
		writes = append(writes, w)
		must(d.tb, json.NewEncoder(&burst).Encode(arguments{
			"jsonrpc": "2.0", "id": first + i, "method": "tools/call", "params": arguments{"name": w.tool, "arguments": args},
		}))
	}
	defer time.AfterFunc(callLimit, func() { d.group.Stop(time.Second) }).Stop()
	_, err := d.in.Write(burst.Bytes())
	must(d.tb, err)
	process, err := os.FindProcess(d.group.Pid())
	must(d.tb, err)
	answered, fatal := 0, 1+random.IntN(4)
	for d.readLine() == nil { // to the end: a reply still in the pipe is a promise too
		var reply struct {
			ID     int
			Result struct{ StructuredContent *memory }
		}
		if json.Unmarshal(d.line, &reply) != nil || reply.Result.StructuredContent == nil {
			d.tb.Fatalf("a write failed: %.500s", d.line)
		}
		w := writes[reply.ID-first]
		book[w.id+reply.Result.StructuredContent.ID] = []string{w.content} // only a store replies with an id
		answered++
		if answered == fatal {
			time.Sleep(time.Duration(random.IntN(1000)) * time.Microsecond) // spreads the kills over a write
			must(d.tb, process.Kill())
		}
	}
	if answered < fatal {
		d.tb.Fatal("the server ended before it was killed")
	}
	return answered < len(writes)
}

// audit holds a new server to the ledger, and the file to SQLite's and FTS5's checks.
func audit(t *testing.T, server, data string, book ledger) {
	d := driveMemory(t, server, data)
	stored := map[string]string{}
	for more := true; more; {
		page, _ := member[[]memory](d.call("list_memories", arguments{"limit": 200, "offset": len(stored)}), "memories")
		for _, m := range page {
			stored[m.ID] = m.Content
		}
		more = len(page) > 0
	}
	conn := openMemories(t, data)
	must(t, conn.Exec("INSERT INTO memory_index (memory_index) VALUES ('integrity-check')"))
	check := prepare(t, conn, `SELECT (SELECT group_concat(integrity_check) FROM pragma_integrity_check),
		(SELECT count(*) FROM memory_index), (SELECT count(*) FROM memories JOIN memory_index ON memory_index.rowid = index_key)`)
	if !check.Step() || check.ColumnText(0) != "ok" || check.ColumnInt(1) != len(stored) || check.ColumnInt(2) != len(stored) {
		t.Errorf("integrity: %q, %v; the index has %d entries, for %d of %d memories", check.ColumnText(0), check.Err(), check.ColumnInt(1), check.ColumnInt(2), len(stored))
	}
	must(t, check.Reset())
	for id, allowed := range book {
		if !slices.Contains(allowed, stored[id]) {
			t.Errorf("memory %s is %.20q; want one of %.20q", id, stored[id], allowed)
		} else if word, _, _ := strings.Cut(stored[id], " "); word != "" {
			if found, _ := member[[]memory](d.call("search_memory", arguments{"query": word}), "results"); len(found) != 1 || found[0].ID != id {
				t.Errorf("%s found %d memories; want %s alone", word, len(found), id)
			}
		}
	}
	t.Logf("%d acknowledged memories were checked", len(book))
}

func TestMemorySurvives200Kills(t *testing.T) {
	testkit.SkipUnlessFull(t)
	server, data := product.Build(t, product.Server), t.TempDir()
	audit(t, server, data, fourAtOnce(t, func(t *testing.T, writer int, book ledger) {
		random := rand.New(rand.NewPCG(uint64(writer), 1))
		for round, kills := 0, 0; kills < 50 && !t.Failed(); round++ {
			if round == 500 {
				t.Fatalf("only %d of %d kills came during writes", kills, round)
			}
			t.Run("kill", func(t *testing.T) {
				if killDuringWrites(driveMemory(t, server, data), random, book, fmt.Sprintf("w%dr%d", writer, round)) {
					kills++
				}
			})
		}
	}))
}

func TestMemorySharedByFourServers(t *testing.T) {
	const rounds = 50
	server, data := product.Build(t, product.Server), t.TempDir()
	book := fourAtOnce(t, func(t *testing.T, writer int, book ledger) {
		d := driveMemory(t, server, data) // all four race to create the file
		for round := range rounds {
			content := fmt.Sprintf("w%dr%d shared", writer, round)
			book[storeMemory(d, content)] = []string{content}
			d.call("search_memory", arguments{"query": "shared", "limit": 1})
		}
	})
	sum := prepare(t, openMemories(t, data), "SELECT count(*), sum(retrieval_count) FROM memories")
	if !sum.Step() || sum.ColumnInt(0) != 4*rounds || sum.ColumnInt(1) != 4*rounds {
		t.Errorf("got %d memories and %d retrievals, %v; want %d of each", sum.ColumnInt(0), sum.ColumnInt(1), sum.Err(), 4*rounds)
	}
	must(t, sum.Reset())
	audit(t, server, data, book)
}
