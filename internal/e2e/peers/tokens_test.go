package peers

import (
	"bytes"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const countWithTiktoken = `
const encoding = require("js-tiktoken").getEncoding("o200k_base");
const tools = JSON.parse(require("fs").readFileSync(0));
console.log(tools.reduce((sum, {description, inputSchema, name}) => sum + encoding.encode(JSON.stringify({description, inputSchema, name})).length, 0));`

func TestTheEstimateOfTokensIsCloseToATokenizer(t *testing.T) {
	t.Parallel()
	const tolerance = 0.1
	for name, command := range map[string][]string{
		"filesystem": npm(t, "mcp-server-filesystem", t.TempDir()),
		"libsql":     npm(t, "mcp-memory-libsql"),
		"ripgrep":    npm(t, "mcp-ripgrep"),
		"reference":  {product.Build(t, product.Server)},
	} {
		env := []string{"HOME=" + t.TempDir(), "LIBSQL_URL=file:" + t.TempDir() + "/memory.db"}
		settings, err := config.Check(mcpconform.Files(), config.Config{Command: command, Env: env})
		must(t, err)
		launcher, err := settings.NewLauncher(t.Context())
		must(t, err)
		facts, err := detect.WithTools(t.Context(), launcher, "")
		launcher.Close()
		must(t, err)

		cmd := exec.CommandContext(t.Context(), installed(t, "conda/bin/node"), "-e", countWithTiktoken)
		cmd.Dir = installed(t, "node_modules/js-tiktoken")
		cmd.Stdin = bytes.NewReader(jsonval.Encode(facts.Lists["tools"]))
		out, err := cmd.Output()
		must(t, err)
		want, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		must(t, err)
		got := float64(report.CountTokens(facts.Lists["tools"]).Total)
		t.Logf("verdict: %s: %.0f tokens, estimated as %.0f", name, want, got)
		if math.Abs(got-want) > tolerance*want {
			t.Errorf("%s: the estimate is %.0f, and the tokenizer counts %.0f", name, got, want)
		}
	}
}
