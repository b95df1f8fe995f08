package blocklist

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestBlockedCommandsAreFoundHoweverTheyAreWritten(t *testing.T) {
	for _, command := range []string{
		"seq 3", "/usr/bin/seq 3", "SEQ.exe 3", "true; seq 3", "true\nseq 3", "true | seq 3", "A=1 seq 3", `"seq" 3`, `s'e'\q 3`,
		"for i in 1; do seq 3; done", "if true; then seq 3; fi", "echo $(seq 3)", "echo `seq 3`", `echo "$(seq 3)"`, "(seq 3) &", "cat <(seq 3)",
		"f() { seq 3; }", "env -u X A=1 seq 3", "nice -n 5 timeout 1.5s seq 3", "echo 3 | xargs -n 1 seq", "exec seq 3", "time seq 3",
		"sh -c 'seq 3'", `bash -lc "true; sh -c \"seq 3\""`, "eval 'seq 3'", "for i in 1; do seq 3", "if true; seq 3; end",
		"cmd /d /C seq 3", `cmd.exe /k "echo a & seq 3"`, "powershell -NoLogo -Command seq 3", "pwsh -c 'echo a; seq 3'",
		strings.Repeat("(", 1e6) + "seq 3",
	} {
		if got := Parse("Seq, dd").Find(command); got != "seq" {
			t.Errorf("%.60q: found %q; want seq", command, got)
		}
	}
}

func TestMentionsAreNotCommands(t *testing.T) {
	for _, command := range []string{
		"", "echo seq", "echo 'a; seq 3'", "sequel 3", "man seq", "command -v seq", "ls # ; seq", "seq=1", "cat <<E\nseq 3\nE",
		"env -u seq true", "python3 -c 'seq'", "sh script.sh seq", "cmd /c echo seq", "pwsh -File a.ps1 seq", "echo > seq", "cat <<E\n" + strings.Repeat("{}\n", 5000) + "seq 3\nE",
	} {
		if got := Parse("seq").Find(command); got != "" {
			t.Errorf("%q: found %q; want nothing", command, got)
		}
	}
}

func TestWindowsShellsRunTheirInputUnlessTheyHaveAScript(t *testing.T) {
	for command, want := range map[string]bool{
		"cmd": true, `C:\Windows\System32\CMD.EXE /q /k echo`: true, "pwsh -NoLogo": true,
		"cmd /C ask.cmd": false, "powershell -File ask.ps1": false, "pwsh ask.ps1": false,
	} {
		if got := RunsInput(strings.Fields(command)); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

func TestDefaultsCoverEveryMkfs(t *testing.T) {
	if got := Default().Find("mkfs.ext4 image"); got != "mkfs.ext4" {
		t.Errorf("found %q", got)
	}
}

// A stack overflow cannot be recovered from, and input for a process may be megabytes long.
func TestNoCommandExhaustsTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(16 << 20))
	for start, unit := range map[string]string{"": "if ", " ": "a|", "a;": "env ", "[[ ": "! ", "let ": "-", "echo ": "$[", "((": "("} {
		if got := Parse("seq").Find(start + strings.Repeat(unit, 30_000) + "a\nseq 3"); got != "seq" {
			t.Errorf("%q: found %q", unit, got)
		}
	}
}
