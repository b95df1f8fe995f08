package peers

import (
	"bytes"
	"net/url"
	"os/exec"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// cost is what one run of a program took.
type cost struct{ seconds, cpu, megabytes float64 }

// measure runs a command in dir. Its output must hold want, which shows that it did the work.
func measure(tb testing.TB, dir, want string, command ...string) cost {
	tb.Helper()
	var out bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stdout = &out
	cmd.Stderr = &out
	cmd.Env = append(cmd.Environ(), "CLAUDE_CLI_PATH=/bin/false", "GOGC=")
	began := time.Now()
	must(tb, cmd.Start())
	// The peak that wait reports would include that of the parent and of the children.
	peak := make(chan int)
	go func() {
		for last := 0; ; time.Sleep(10 * time.Millisecond) {
			now, err := memoryOf(cmd.Process.Pid, "VmHWM")
			if err != nil {
				peak <- last
				return
			}
			last = now
		}
	}()
	err := cmd.Wait()
	state := cmd.ProcessState
	c := cost{time.Since(began).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(<-peak) / 1e6}
	if !bytes.Contains(out.Bytes(), []byte(want)) {
		tb.Fatalf("%v ended with %v, and without %q:\n%s", command, err, want, out.Bytes()[max(0, out.Len()-2000):])
	}
	return c
}

// BenchmarkSpeedProtocol takes turns with the official suite on one running server, and reports medians.
func BenchmarkSpeedProtocol(b *testing.B) {
	official := npm(b, "conformance", "server")
	conformance, reference := product.Build(b, product.Runner), startReference(b)
	for _, c := range []struct{ server, url, revision string }{
		{"reference", reference, legacy},
		{"reference", reference, modern},
		{"go-sdk", startGoSDK(b, "-stateless=false"), legacy},
		{"go-sdk", startGoSDK(b, "-stateless=true"), modern},
	} {
		b.Run(c.server+"/"+c.revision, func(b *testing.B) {
			var ours, theirs, ratios []float64
			for range b.N * 3 {
				dir := b.TempDir()
				us := measure(b, dir, " 0 error,", conformance, "run", "--suite", "protocol", "--revision", c.revision, "--url", c.url)
				them := measure(b, dir, "Total:", append(official, "--url", c.url, "--requirements", c.revision)...)
				ours = append(ours, us.seconds)
				theirs = append(theirs, them.seconds)
				ratios = append(ratios, us.seconds/them.seconds)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "s")
			b.ReportMetric(median(theirs), "official-s")
			b.ReportMetric(median(ratios), "ours/official")
		})
	}
}

func startGoSDK(tb testing.TB, mode string) string {
	tb.Helper()
	cfg := goSDKListening(tb, mode)
	address, err := url.Parse(cfg.URL)
	must(tb, err)
	server, err := (&target.Target{Command: cfg.Command, URL: address, StartTimeout: time.Minute}).Start(tb.Context())
	must(tb, err)
	tb.Cleanup(server.Stop)
	return cfg.URL
}

// BenchmarkSpeedStart compares the reference server, with its default tools, and Desktop Commander:
// the time from exec to the reply to initialize, and resident memory after tools/list.
func BenchmarkSpeedStart(b *testing.B) {
	server := product.Build(b, product.Server)
	var ms, megabytes [2][]float64
	for range b.N * 3 {
		for i, start := range []func() *driver{
			func() *driver { return driveReference(b, server, "", b.TempDir()) },
			func() *driver { return driveDesktopCommander(b, b.TempDir()) },
		} {
			d := start()
			d.request("tools/list", arguments{})
			resident, err := memoryOf(d.group.Pid(), "VmRSS")
			must(b, err)
			d.group.Stop(time.Second)
			ms[i] = append(ms[i], d.firstReply.Seconds()*1000)
			megabytes[i] = append(megabytes[i], float64(resident)/1e6)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ms[0]), "ms")
	b.ReportMetric(median(megabytes[0]), "MB")
	b.ReportMetric(median(ms[0])/median(ms[1]), "time/desktop-commander")
	b.ReportMetric(median(megabytes[0])/median(megabytes[1]), "memory/desktop-commander")
}

// BenchmarkSpeedFirstCommand times what the README begins with, once it is built.
func BenchmarkSpeedFirstCommand(b *testing.B) {
	conformance, server := product.Build(b, product.Runner), product.Build(b, product.Server)
	var seconds []float64
	for b.Loop() {
		seconds = append(seconds, measure(b, b.TempDir(), "CONFORMS", conformance, "run", "--", server).seconds)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(seconds), "s")
}
