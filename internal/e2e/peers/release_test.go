package peers

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// releasedVar names a runner that was built from an earlier release, to compare with.
const releasedVar = "MCPCONFORM_TEST_RELEASED"

// costlyServers are those on which a run takes long, through no fault of the machine's.
func costlyServers() fake.Catalogue {
	return fake.Catalogue{
		"slow-start":      fake.All(fake.Plain, fake.Legacy, fake.AtStart(func() { time.Sleep(time.Second) })),
		"slow-start-dual": fake.All(fake.Plain, fake.AtStart(func() { time.Sleep(time.Second) })),
		"lost-ids":        fake.All(fake.Plain, fake.Legacy, fake.Always(fake.Rewrite(`if .error then .id = null else . end`))),
	}
}

func BenchmarkSpeedBesideRelease(b *testing.B) {
	released := os.Getenv(releasedVar)
	if released == "" {
		b.Skip(releasedVar + " is unset; it names the conformance program of an earlier release")
	}
	runner := product.Build(b, product.Runner)
	for _, name := range slices.Sorted(maps.Keys(costlyServers())) {
		b.Run(name, func(b *testing.B) {
			seconds := func(program string) float64 {
				began := time.Now()
				out, _ := exec.Command(program, append([]string{"run", "--suite", "protocol", "--"}, fake.Command(b, name)...)...).Output()
				if !strings.Contains(string(out), "CONFORM") { // the status is 1 for a faulty server
					b.Fatalf("%s gave no verdict:\n%s", program, out)
				}
				return time.Since(began).Seconds()
			}
			var ours, theirs float64
			for b.Loop() {
				ours += seconds(runner)
				theirs += seconds(released)
			}
			b.ReportMetric(ours/float64(b.N), "s")
			b.ReportMetric(ours/theirs, "ratio")
		})
	}
}
