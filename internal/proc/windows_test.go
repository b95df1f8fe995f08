//go:build windows

package proc

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/text/quote"
)

// arguments are those that cmd would act on, or split.
var arguments = []string{
	"-y", "", "two words", "a&echo.ran", "http://127.0.0.1/?a=1&b=%20", "a|b", "a>made", "<a", "(a)", "a^b", "^",
	"%OS%", "100%", "%1", "!OS!", `{"a": "b c"}`, `my folder\`, `a\\"b"`, "a=b,c;d", "é日本", "$x", "it's",
}

func received(t *testing.T, cmd *exec.Cmd) []string {
	t.Helper()
	var out strings.Builder
	cmd.Stdout = &out
	cmd.Stderr = &out
	group, err := Start(cmd)
	must(t, err)
	<-group.Done()
	var args []string
	if err := json.Unmarshal([]byte(out.String()), &args); err != nil {
		t.Fatalf("it printed %s", &out)
	}
	return args
}

func TestArgumentsPassThroughABatchFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a & b")
	must(t, os.MkdirAll(filepath.Join(dir, "bin"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "bin", "npx.cmd"), []byte("@echo off\r\nsetlocal\r\n\""+self()+"\" echo %*\r\n"), 0o700))
	t.Setenv("PATH", filepath.Join(dir, "bin"))
	for _, program := range []string{"npx", "bin/npx", `.\bin\NPX.CMD`, filepath.Join(dir, "bin", "npx")} {
		cmd := exec.Command(program, arguments...)
		cmd.Dir = dir
		if got := received(t, cmd); !slices.Equal(got, arguments) {
			t.Errorf("through %s came\n%q; want\n%q", program, got, arguments)
		}
	}
	if _, err := Start(exec.Command("npx", "a\necho ran")); err == nil || !strings.Contains(err.Error(), "line break") {
		t.Errorf("got %v; want a line break to be refused", err)
	}
}

func TestALineReachesCmdAsItWasTyped(t *testing.T) {
	cmd, err := Shell(`"` + self() + `" echo "a b" "c&d" %OS%` + "\n")
	must(t, err)
	if got, want := received(t, cmd), []string{"a b", "c&d", "Windows_NT"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestCmdReadsARerunLineBack(t *testing.T) {
	t.Setenv("MSYSTEM", "")
	t.Setenv("PROMPT", "$P$G")
	words := append([]string{"^(a|b)$", `a"&b`}, arguments...)
	cmd, err := Shell(quote.Command(append([]string{self(), "echo"}, words...)...))
	must(t, err)
	if got := received(t, cmd); !slices.Equal(got, words) {
		t.Errorf("got\n%q; want\n%q", got, words)
	}
}

func TestDescendantsEndWithThisProcessUnlessReleased(t *testing.T) {
	for role, survives := range map[string]bool{"own": false, "release": true} {
		cmd, in, out, started := piped(t, role)
		must(t, cmd.Run())
		started()
		// One that is to be killed gets time for that, and is let go only if the test is about to fail.
		wait := time.Minute
		if survives {
			wait = 0
		}
		letGo := time.AfterFunc(wait, func() { in.Close() })
		text, err := io.ReadAll(out)
		letGo.Stop()
		must(t, err)
		if strings.Contains(string(text), "ended by itself") != survives {
			t.Errorf("%s: the grandchild printed %q", role, text)
		}
	}
}

func TestAProgramThatIsThereGetsAHint(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("bin", 0o700))
	must(t, os.WriteFile("my-server.exe", nil, 0o700))
	must(t, os.WriteFile("bin/my-server", nil, 0o700))
	for program, want := range map[string]string{
		"my-server.exe": `write .\my-server.exe `, "my-server": `write .\my-server `, "bin/my-server": "build it as bin/my-server.exe", "bin/other": "not found",
	} {
		cmd := exec.Command(program)
		_, err := Start(cmd)
		if err == nil || !strings.Contains(Explain(cmd, err).Error(), want) {
			t.Errorf("%s: got %v; want %q", program, Explain(cmd, err), want)
		}
	}
}
