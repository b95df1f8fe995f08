package peers

import (
	"bufio"
	"encoding/json"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/product"
)

// user runs the runner against a deployment, with a home and a project folder of their own.
// When the test ends, no secret of the deployment may be in anything that they were shown or that is in the project.
type user struct {
	t          *testing.T
	deployment *deployment
	runner     string
	dir        string
	env        []string
	shown      map[string]string // by where it was seen
}

func newUser(t *testing.T, d *deployment) *user {
	home := t.TempDir()
	u := &user{t: t, deployment: d, runner: product.Build(t, product.Runner), dir: t.TempDir(), shown: map[string]string{}}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CLAUDE_CLI_PATH=" + os.DevNull}
	t.Cleanup(u.wantNoSecretShown)
	return u
}

func (u *user) save(name, text string) { write(u.t, filepath.Join(u.dir, name), text) }

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), u.runner, args...)
	cmd.Dir = u.dir
	cmd.Env = u.env
	return cmd
}

// conformance requires an exit status, and a text in what the runner prints.
func (u *user) conformance(status int, want string, args ...string) {
	u.t.Helper()
	cmd := u.command(args...)
	out, err := cmd.CombinedOutput()
	u.shown["the terminal"] += string(out)
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), want) {
		u.t.Errorf("conformance %s ended with %v; want status %d and %q\n%s", strings.Join(args, " "), err, status, want, out)
	}
}

// run is conformance run with every format of report. It returns the JSON one.
func (u *user) run(name string, status int, args ...string) *report.Report {
	u.t.Helper()
	u.conformance(status, "", append([]string{"run", "--json", name + ".json", "--junit", name + ".xml", "--html", name + ".html"}, args...)...)
	data, err := os.ReadFile(filepath.Join(u.dir, name+".json"))
	must(u.t, err)
	var rep report.Report
	must(u.t, json.Unmarshal(data, &rep))
	return &rep
}

// login signs in with Chromium, in which the issuer's forms send themselves.
func (u *user) login(browser testkit.Browser, name string, args ...string) {
	u.t.Helper()
	cmd := u.command(append([]string{"login", "--no-browser"}, args...)...)
	pipe, err := cmd.StderrPipe()
	must(u.t, err)
	cmd.Stdout = cmd.Stderr
	must(u.t, cmd.Start())
	var out strings.Builder
	lines := bufio.NewReader(pipe)
	address := nextAddress(lines, &out)
	if address != "" {
		page := browser.Load(u.t, address, "--user-agent="+name, u.deployment.ca.chromiumFlag())
		u.shown["the browser"] += page
		if !strings.Contains(page, "close this") {
			u.t.Errorf("the browser did not end on the runner's page:\n%s", page)
			_ = cmd.Process.Kill() // or it would wait for minutes
		}
	}
	_, _ = io.Copy(&out, lines) // Wait tells what went wrong
	err = cmd.Wait()
	u.shown["the terminal"] += out.String()
	if err != nil {
		u.t.Fatalf("conformance login ended with %v\n%s", err, &out)
	}
}

func (u *user) wantNoSecretShown() {
	must(u.t, filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		u.shown[strings.TrimPrefix(path, u.dir)] = string(data)
		return err
	}))
	for _, secret := range u.deployment.secrets(u.t) {
		for place, text := range u.shown {
			if reveals(text, secret.Value) {
				u.t.Errorf("%s shows a secret of the kind %s: %s", place, secret.Kind, secret.Value)
			}
		}
	}
}

// reveals looks for a part of a secret too, since output is clipped and the runner sends altered tokens.
// It leaves out the header and claims of a JWT, which are of no use without the signature.
func reveals(text, secret string) bool {
	const telling = 16
	secret = secret[strings.LastIndex(secret, ".")+1:]
	for _, form := range []string{secret, url.QueryEscape(secret)} {
		if strings.Contains(text, form[:telling]) || strings.Contains(text, form[len(form)-telling:]) {
			return true
		}
	}
	return false
}
