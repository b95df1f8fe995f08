package peers

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// BenchmarkSymbolRelevance gives the mean nDCG@10 of the labelled queries, for the half that the
// ranking was tuned on and the half that was held out. Use -benchtime=1x.
func BenchmarkSymbolRelevance(b *testing.B) {
	python, err := exec.Command("python3", "-c", "import os; print(os.path.dirname(os.__file__))").Output()
	peers := os.Getenv("MCPCONFORM_TEST_PEERS")
	if err != nil || peers == "" {
		b.Skip("this needs python3 and MCPCONFORM_TEST_PEERS; see .ci/install")
	}
	server := product.Build(b, product.Server)
	drivers := map[string]*driver{
		"go":     driveReference(b, server, "symbols", testkit.GoSource(b)),
		"python": driveReference(b, server, "symbols", strings.TrimSpace(string(python))),
		"zod":    driveReference(b, server, "symbols", filepath.Join(peers, "node_modules", "zod", "src")),
	}
	text, err := os.ReadFile(filepath.Join("testdata", "symbol-queries.txt"))
	must(b, err)
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(line string) bool { return line[0] == '#' })
	var sums, counts [2]float64
	for b.Loop() {
		for i, line := range lines {
			fields := strings.Split(line, " | ")
			reply := drivers[fields[0]].call("search_symbols", arguments{"pattern": fields[1], "mode": "fts", "limit": 10})
			sums[i%2] += symbolNDCG(reply, strings.Fields(fields[2]))
			counts[i%2]++
		}
	}
	b.ReportMetric(sums[0]/counts[0], "tuned-nDCG")
	b.ReportMetric(sums[1]/counts[1], "held-out-nDCG")
}

// symbolNDCG gives the first answer a gain of 3 and the others 1. Each counts once.
func symbolNDCG(reply []byte, answers []string) float64 {
	gains := map[string]float64{}
	var ideal, got float64
	for i, answer := range answers {
		gains[answer] = 1
		if i == 0 {
			gains[answer] = 3
		}
		ideal += gains[answer] / math.Log2(float64(i+2))
	}
	results, _ := member[[]struct{ File, Name string }](reply, "results")
	for i, r := range results {
		got += gains[r.File+":"+r.Name] / math.Log2(float64(i+2))
		delete(gains, r.File+":"+r.Name)
	}
	return got / ideal
}
