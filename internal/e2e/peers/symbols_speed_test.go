package peers

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// BenchmarkSymbolIndex times the first call on Go's source tree, which builds the
// index, beside ctags -R. A figure is the median of the rounds. Use -benchtime=3x.
func BenchmarkSymbolIndex(b *testing.B) {
	root, server := testkit.GoSource(b), product.Build(b, product.Server)
	var ours, ratios, reloads []float64
	for b.Loop() {
		start := time.Now()
		runCtags(b, "-R", "-f", filepath.Join(b.TempDir(), "tags"), root)
		theirs, data := time.Since(start).Seconds(), b.TempDir()
		firstCall := func() float64 {
			start := time.Now()
			d := drive(b, nil, server, "--tools", "symbols", "--root", root, "--data", data)
			if !slices.Contains(d.symbolNames("read full", 3), "ReadFull") {
				b.Fatal("ReadFull is not in the index")
			}
			b.ReportMetric(float64(d.peakMemory())/1e6, "reload-MB")
			return time.Since(start).Seconds()
		}
		took := firstCall()
		ours = append(ours, took)
		ratios = append(ratios, took/theirs)
		reloads = append(reloads, firstCall())
	}
	b.ReportMetric(median(ours), "build-s")
	b.ReportMetric(median(ratios), "of-ctags")
	b.ReportMetric(median(reloads), "reload-s")
}

// BenchmarkSymbolQueries asks for a seeded sample of Go's names in several ways, and gives
// the share found in the top three and the p95 time, freshness check included. Use -benchtime=1x.
func BenchmarkSymbolQueries(b *testing.B) {
	root := filepath.Join(b.TempDir(), "src") // a copy, since files are added
	must(b, os.CopyFS(root, os.DirFS(testkit.GoSource(b))))
	random := rand.New(rand.NewPCG(1, 2))
	names := sampleNames(b, root, random, 500)
	d := driveReference(b, product.Build(b, product.Server), "symbols", root)
	d.symbolNames("warm", 1)
	spaced := func(name string) string { return strings.ToLower(strings.Join(nameWords(name), " ")) }
	for _, way := range []struct {
		name, mode string
		pattern    func(name string) string
		floor      float64
	}{
		{"words", "fts", spaced, 90},
		{"words-after-create", "fts", func(name string) string {
			must(b, os.WriteFile(filepath.Join(root, "net", "http", "new_"+name+".go"), []byte("package http\nfunc Added() {}\n"), 0o600))
			return spaced(name)
		}, 90},
		{"words-typo", "fts", func(name string) string { return withTypo(random, spaced(name)) }, 90},
		{"name-typo", "fts", func(name string) string { return withTypo(random, name) }, 90},
		{"question", "fts", func(name string) string { return "where is the " + spaced(name) + "?" }, 0},
		{"regex", "regex", func(name string) string { return `\b` + name + "$" }, 0},
	} {
		b.Run(way.name, func(b *testing.B) {
			var ms []float64
			found := 0
			for b.Loop() {
				for _, name := range names {
					pattern, start := way.pattern(name), time.Now()
					reply := d.call("search_symbols", arguments{"pattern": pattern, "mode": way.mode})
					ms = append(ms, time.Since(start).Seconds()*1000)
					got := resultNames(reply)
					got = got[:min(3, len(got))]
					if slices.ContainsFunc(got, func(s string) bool { return s == name || strings.HasSuffix(s, "."+name) }) {
						found++
					} else if testing.Verbose() {
						b.Logf("%q gave %v, not %s", pattern, got, name)
					}
				}
			}
			slices.Sort(ms)
			share := 100 * float64(found) / float64(len(ms))
			b.ReportMetric(share, "%top3")
			b.ReportMetric(median(ms), "p50-ms")
			b.ReportMetric(ms[len(ms)*95/100], "p95-ms")
			if share < way.floor {
				b.Errorf("%.1f%% were in the top three, want %.0f%%", share, way.floor)
			}
		})
	}
}

func runCtags(tb testing.TB, args ...string) string {
	tb.Helper()
	if version, err := exec.Command("ctags", "--version").Output(); err != nil || !strings.Contains(string(version), "Universal") {
		tb.Skip("this needs universal-ctags")
	}
	out, err := exec.Command("ctags", args...).Output()
	must(tb, err)
	return string(out)
}

// sampleNames draws from the multi-word names that ctags finds once, so the
// sample owes nothing to the index under test.
func sampleNames(tb testing.TB, root string, random *rand.Rand, n int) []string {
	tb.Helper()
	uses := map[string]int{}
	for line := range strings.Lines(runCtags(tb, "-R", "--languages=Go", "--kinds-Go=fcvtsia", "--excmd=number", "--sort=no", "-f", "-", root)) {
		name, _, _ := strings.Cut(line, "\t")
		uses[name]++
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(uses)), func(name string) bool { return uses[name] > 1 })
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	var sample []string
	for _, name := range names {
		if len(sample) < n && len(nameWords(name)) > 1 {
			sample = append(sample, name)
		}
	}
	return sample
}

// nameWords splits as a reader would, leaving digits with the word before them.
func nameWords(name string) []string {
	name = regexp.MustCompile(`([a-z0-9])([A-Z])`).ReplaceAllString(name, "${1}_$2")
	name = regexp.MustCompile(`([A-Z])([A-Z][a-z])`).ReplaceAllString(name, "${1}_$2")
	return strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
}

// withTypo swaps, drops, adds or replaces one letter.
func withTypo(random *rand.Rand, text string) string {
	for {
		i, letter := random.IntN(len(text)-1), string(rune('a'+random.IntN(26)))
		typo := []string{
			text[:i] + text[i+1:i+2] + text[i:i+1] + text[i+2:],
			text[:i] + text[i+1:],
			text[:i] + letter + text[i:],
			text[:i] + letter + text[i+1:],
		}[random.IntN(4)]
		if !strings.ContainsAny(text[i:i+1], " _") && !strings.EqualFold(typo, text) {
			return typo
		}
	}
}

func (d *driver) symbolNames(words string, limit int) []string {
	return resultNames(d.call("search_symbols", arguments{"pattern": words, "mode": "fts", "limit": limit}))
}

func resultNames(reply []byte) (names []string) {
	results, _ := member[[]struct{ Name string }](reply, "results")
	for _, r := range results {
		names = append(names, r.Name)
	}
	return names
}
