package peers

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// tokenLife is short enough for a scenario to outlast, and long enough for a request on a busy machine.
const tokenLife = 4 * time.Second

// deployment is an MCP server behind TLS and OAuth, and its issuer.
type deployment struct {
	url     string
	issuer  string
	ca      privateCA
	clients map[string]string // the secrets of those that use the client-credentials grant
	record  string            // the file in which the issuer notes every secret
}

// issued is a line of a deployment's record.
type issued struct{ Kind, Value, Grant string }

// deployRouter starts a server on the TypeScript SDK, which is its own issuer.
func deployRouter(t *testing.T) *deployment {
	d := startIssuer(t, "router.mjs")
	d.url = d.issuer + "/mcp"
	return d
}

// deployReference starts oidc-provider, and the reference server behind it.
func deployReference(t *testing.T, token string, flags ...string) *deployment {
	d := startIssuer(t, "provider.mjs")
	command := append([]string{
		product.Build(t, product.Server), "--tools", "search,exercise", "--tls-cert", d.ca.cert, "--tls-key", d.ca.key,
		"--oauth-issuer", d.issuer, "--oauth-ca-cert", d.ca.root, "--oauth-scope", "mcp",
		"--oauth-subject", "alice", "--oauth-subject", "ci", "--oauth-subject", "other-ci",
	}, flags...)
	d.url = product.Listen(t, token, command...) + "/mcp"
	return d
}

func startIssuer(t *testing.T, script string) *deployment {
	t.Helper()
	node := installed(t, "conda/bin/node")
	dir := t.TempDir()
	// Node looks for packages beside the script.
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "oauth"))))
	must(t, os.Symlink(installed(t, "node_modules"), filepath.Join(dir, "node_modules")))
	d := &deployment{ca: newPrivateCA(t), record: filepath.Join(dir, "record.jsonl")}
	// One secret has characters that HTTP Basic authentication must encode.
	d.clients = map[string]string{"ci": rand.Text() + "+/:%=", "other-ci": rand.Text()}
	settings, err := json.Marshal(arguments{"cert": d.ca.cert, "key": d.ca.key, "record": d.record, "clients": d.clients, "seconds": tokenLife.Seconds()})
	must(t, err)

	cmd := exec.CommandContext(t.Context(), node, filepath.Join(dir, script), string(settings))
	cmd.Env = []string{"HOME=" + t.TempDir()}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // the context has killed it
		if t.Failed() {
			t.Logf("%s said:\n%s", script, &stderr)
		}
	})
	d.issuer = nextAddress(bufio.NewReader(stdout), io.Discard)
	if d.issuer == "" {
		t.Fatalf("%s printed no address", script)
	}
	go func() { _, _ = io.Copy(io.Discard, stdout) }() // Wait closes it
	return d
}

// nextAddress copies lines up to one that is an address, and returns that. It returns "" if none comes.
func nextAddress(lines *bufio.Reader, seen io.Writer) string {
	for {
		line, err := lines.ReadString('\n')
		_, _ = io.WriteString(seen, line) // it is in memory
		if err != nil {
			return ""
		}
		if strings.HasPrefix(line, "https://") {
			return strings.TrimSpace(line)
		}
	}
}

func (d *deployment) secrets(t *testing.T) (all []issued) {
	t.Helper()
	data, err := os.ReadFile(d.record)
	must(t, err)
	for line := range bytes.Lines(data) {
		var secret issued
		must(t, json.Unmarshal(line, &secret))
		all = append(all, secret)
	}
	return all
}

// wantIssued requires that the issuer has noted so many secrets of a kind, or more, by a grant that starts with this text.
func (d *deployment) wantIssued(t *testing.T, least int, kind, grant string) {
	t.Helper()
	count := 0
	for _, secret := range d.secrets(t) {
		if secret.Kind == kind && strings.HasPrefix(secret.Grant, grant) {
			count++
		}
	}
	if count < least {
		t.Errorf("the issuer noted %d of the kind %s by the grant %q; want at least %d", count, kind, grant, least)
	}
}
