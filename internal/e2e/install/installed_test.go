package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/report"
)

func TestFromAReleaseArchive(t *testing.T) {
	needs(t, "bash", "tar", "gcc")
	sh := shell{t: t, dir: t.TempDir()}
	sh.run("bash", checkout(t, ".ci/release"), "-o", ".", "v1.2.3", "linux/"+runtime.GOARCH)
	name := "mcpconform_1.2.3_linux_" + runtime.GOARCH
	sh.run("tar", "-xzf", name+".tar.gz")
	bin := filepath.Join(sh.dir, name)
	wantWorking(t, bin, "v1.2.3")
	wantMatch(t, sh.run(filepath.Join(bin, "server"), "--version"), "built with cgo")
	t.Run("clients", func(t *testing.T) { trySnippets(t, bin) })
}

func TestFromAGitURL(t *testing.T) {
	needs(t, "git")
	const tag = "v0.0.1"
	sh, bin := shell{t: t, dir: t.TempDir()}, t.TempDir()
	cached := strings.TrimSpace(sh.run("go", "env", "GOMODCACHE"))
	sh.env = []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + publish(t, tag) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GOPRIVATE=" + module, "GOSUMDB=off", "GOWORK=off", "GOBIN=" + bin,
		// The made-up version stays out of the real module cache, which serves the
		// dependencies. With -trimpath their new place does not make Go compile them again.
		"GOMODCACHE=" + t.TempDir(), "GOPROXY=file://" + cached + "/cache/download", "GOFLAGS=-modcacherw -trimpath",
	}
	sh.run("go", "install", module+"/cmd/conformance@"+tag, module+"/cmd/server@"+tag)
	wantWorking(t, bin, tag)

	t.Run("another module", func(t *testing.T) {
		sh := shell{t, t.TempDir(), sh.env}
		sh.run("go", "mod", "init", "example.com/user")
		sh.run(filepath.Join(bin, "conformance"), "init", "--", filepath.Join(bin, "server"), "--tools=exercise")
		sh.run("go", "get", module+"@"+tag)
		write(t, filepath.Join(sh.dir, "scenarios", "wrong.txtar"), "# The server has no tools.\n\nconnect\nlist tools\nexpect length == 0\n")
		out, status := sh.try("go", "test", "-vet=off", "-v", "-run", "TestServer", "./scenarios")
		wantMatch(t, out, `--- PASS: TestServer/\S*first`)
		wantMatch(t, out, `--- FAIL: TestServer/\S*wrong`)
		if status != 1 {
			t.Errorf("go test exited with %d; want 1", status)
		}
	})
}

// publish makes a repository of the working tree, uncommitted files included.
func publish(t *testing.T, tag string) string {
	t.Helper()
	source, repo := checkout(t, "."), shell{t, t.TempDir(), []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	repo.run("git", "init", "--quiet")
	files := repo.run("git", "--git-dir", filepath.Join(repo.dir, ".git"), "-C", source, "--work-tree", ".", "ls-files", "-z", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(files, "\x00"), "\x00") {
		data, err := os.ReadFile(filepath.Join(source, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // an editor's file, gone since
		}
		must(t, err)
		write(t, filepath.Join(repo.dir, name), string(data))
	}
	repo.run("git", "add", ".")
	repo.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", tag)
	repo.run("git", "tag", tag)
	return repo.dir
}

// wantWorking runs, in an empty folder, scenarios that between them need all
// that the runner carries: goldens, fixtures, a profile and the stand-in CLI.
func wantWorking(t *testing.T, bin, version string) {
	t.Helper()
	sh := shell{t: t, dir: t.TempDir()}
	runner, server := filepath.Join(bin, "conformance"), filepath.Join(bin, "server")
	wantMatch(t, sh.run(runner, "--version"), "^conformance version "+version+"\n")
	wantMatch(t, sh.run(server, "--version"), "^server version "+version+"\n")
	scenarios := []string{"protocol/jsonrpc/id-types", "search/paging", "ranking/symbols-python", "ranking/memory-round-trip", "websearch/answer"}
	sh.run(runner, "run", "--strict", "--run", "^("+strings.Join(scenarios, "|")+")$", "--json", "report.json", "--", server)
	rep, passed := readReport(t, sh.dir, "report.json"), map[string]bool{}
	for _, res := range rep.Results {
		passed[res.Scenario] = passed[res.Scenario] || res.Outcome == report.Pass
	}
	for _, name := range scenarios {
		if !passed[name] {
			t.Errorf("%s did not pass: %+v", name, rep.Summary)
		}
	}
}

func readReport(t *testing.T, path ...string) (rep report.Report) {
	t.Helper()
	must(t, json.Unmarshal([]byte(read(t, path...)), &rep))
	return rep
}
