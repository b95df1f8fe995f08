package peers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// growth reports the cost at ten times a size, and the factors that it grew by. Up to 10 is linear.
func growth(b *testing.B, size int, run func(size int) cost) {
	for b.Loop() {
		small, large := run(size), run(10*size)
		b.ReportMetric(large.seconds, "s")
		b.ReportMetric(large.megabytes, "MB")
		b.ReportMetric(large.seconds/small.seconds, "time-growth")
		b.ReportMetric(large.cpu/small.cpu, "cpu-growth")
		b.ReportMetric(large.megabytes/small.megabytes, "memory-growth")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkSpeedScenarios goes from 100 to 1,000 of a user's scenarios, each with a golden, and writes every report.
func BenchmarkSpeedScenarios(b *testing.B) {
	conformance, url := product.Build(b, product.Runner), startReference(b)
	command := []string{conformance, "run", "scenarios", "--revision", legacy, "--url", url, "--json", "r.json", "--junit", "r.xml", "--html", "r.html"}
	for _, c := range []struct{ name, golden, want string }{
		{"passing", "%d\n", "%d pass, 0 fail"},
		{"failing", "-%d\n", "0 pass, %d fail"},
	} {
		b.Run(c.name, func(b *testing.B) {
			growth(b, 100, func(size int) cost {
				dir := b.TempDir()
				for i := 1; i <= size; i++ {
					write(b, filepath.Join(dir, "scenarios", fmt.Sprintf("s%d.txtar", i)),
						fmt.Sprintf("# It answers.\nconnect\ncall test_simple_text\nexpect .text ~ text\ngolden number %d\n", i))
					write(b, filepath.Join(dir, "golden", fmt.Sprintf("s%d", i), "number.json"), fmt.Sprintf(c.golden, i))
				}
				return measure(b, dir, fmt.Sprintf(c.want, size), command...)
			})
		})
	}
}

func write(tb testing.TB, file, text string) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(file), 0o700))
	must(tb, os.WriteFile(file, []byte(text), 0o600))
}

// BenchmarkSpeedTools goes from 1,000 to 10,000 listed tools, each with a schema of its own.
func BenchmarkSpeedTools(b *testing.B) {
	conformance := product.Build(b, product.Runner)
	run := []string{conformance, "run", "--suite", "protocol", "--html", "r.html"}
	for _, c := range []struct {
		name, want string
		command    []string
		server     []string
	}{
		{"unpaged", "CONFORMS", run, nil},
		{"paged", "CONFORMS", run, []string{"paged"}},
		{"faulty", "tools.schema-valid", run, []string{"faulty"}},
		{"lock", "mcp.lock", []string{conformance, "lock", "--update", "mcp.lock"}, []string{"paged"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			growth(b, 1000, func(size int) cost {
				server := fake.Command(b, append([]string{fmt.Sprint(size)}, c.server...)...)
				return measure(b, b.TempDir(), c.want, slices.Concat(c.command, []string{"--revision", legacy, "--"}, server)...)
			})
		})
	}
}

// crowdedServers has a number of tools, and then what may be changed about them.
func crowdedServers() fake.Catalogue {
	listing := func(size int) fake.Behaviour {
		return fake.All(fake.Plain, func(s *fake.Server) {
			s.Tools, s.PageSize = make([]fake.Tool, size), size
			for i := range s.Tools {
				s.Tools[i] = fake.Tool{
					Name: fmt.Sprint("tool_", i), Description: "One of many.",
					Args: map[string]string{fmt.Sprint("text_", i): "string", "limit": "integer"},
				}
			}
		})
	}
	return fake.Catalogue{
		"1000": listing(1000), "10000": listing(10_000),
		"paged": func(s *fake.Server) { s.PageSize = 100 },
		"faulty": func(s *fake.Server) {
			for _, tool := range s.Tools {
				tool.Args["limit"] = "int"
			}
		},
	}
}
