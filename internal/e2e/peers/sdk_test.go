package peers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// sdkServer returns the command for a minimal server, which serves HTTP if a port is added to it.
func sdkServer(t *testing.T, sdk string) []string {
	t.Helper()
	switch sdk {
	case "ts1", "ts2":
		// Node looks for packages beside the script.
		dir := t.TempDir()
		source, err := os.ReadFile(filepath.Join("testdata", "sdk", sdk+".mjs"))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, "server.mjs"), source, 0o600))
		must(t, os.Symlink(installed(t, "node_modules"), filepath.Join(dir, "node_modules")))
		return []string{installed(t, "conda/bin/node"), filepath.Join(dir, "server.mjs")}
	case "python":
		return []string{installed(t, "python/bin/python"), filepath.Join("testdata", "sdk", "python.py")}
	}
	return []string{installed(t, "bin/"+sdk)}
}

// Each server must fail just what its baseline lists, and the rerun line of each failure must show it again.
func TestMinimalServersOnEachSDK(t *testing.T) {
	runner := product.Build(t, product.Runner)
	for _, sdk := range []string{"ts1", "ts2", "python", "gosdk", "mcpgo"} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(sdk+"/"+transport, func(t *testing.T) {
				cfg := config.Config{
					Command: sdkServer(t, sdk), Env: []string{"HOME=" + t.TempDir()},
					Suites: []string{"protocol"}, CallReadOnly: true, Baseline: baseline("minimal-" + sdk),
				}
				t.Parallel()
				if transport == "http" {
					address := freeAddress(t)
					_, port, _ := strings.Cut(address, ":")
					cfg.Command = append(cfg.Command, port)
					cfg.URL = "http://" + address + "/mcp"
				}
				for _, result := range verdict(t, cfg).Results {
					for _, f := range result.Findings {
						if f.Outcome == report.Known {
							product.Reproduces(t, runner, result.Rerun, f.Rule)
						}
					}
				}
			})
		}
	}
}
