package quote

import "testing"

func TestWordsAreQuotedForWindowsShells(t *testing.T) {
	for _, c := range []struct{ word, cmd, powerShell string }{
		{`bin\server.exe`, `bin\server.exe`, ""},
		{`--url=http://127.0.0.1:3000/mcp`, `--url=http://127.0.0.1:3000/mcp`, ""},
		{`^(a/b|c)$`, `"^(a/b|c)$"`, ""},
		{`C:\Program Files\it's`, `"C:\Program Files\it's"`, ""},
		{`@scope/name`, `"@scope/name"`, ""},
		{`a,b`, `"a,b"`, ""},
		{`-Dlog.level=2`, `"-Dlog.level=2"`, ""},
		{``, `""`, ""},
		{`Bearer ${TOKEN}`, `^"Bearer ${TOKEN}^"`, `'Bearer ${TOKEN}'`},
		{`%PATH% & it's`, `^"^%PATH^% ^& it's^"`, `'%PATH% & it''s'`},
		{`say \"a|b"`, `^"say \\\^"a^|b\^"^"`, `'say \"a|b"'`},
		{`my folder\`, `^"my folder\\^"`, `'my folder\'`},
		{"a\nb", "^\"a^\n\nb^\"", "'a\nb'"},
	} {
		if c.powerShell == "" {
			c.powerShell = c.cmd
		}
		if got := forCmd(c.word); got != c.cmd {
			t.Errorf("for cmd, %s became %s; want %s", c.word, got, c.cmd)
		}
		if got := forPowerShell(c.word); got != c.powerShell {
			t.Errorf("for PowerShell, %s became %s; want %s", c.word, got, c.powerShell)
		}
	}
}

func TestTheShellIsToldFromTheEnvironment(t *testing.T) {
	for _, c := range []struct{ goos, variable, want string }{
		{"linux", "PROMPT", `'a b' '$x'`},
		{"windows", "MSYSTEM", `'a b' '$x'`},
		{"windows", "PROMPT", `"a b" ^"$x^"`},
		{"windows", "PSModulePath", `"a b" '$x'`},
	} {
		getenv := func(name string) string { return map[string]string{c.variable: "set"}[name] }
		if got := usersShell(c.goos, getenv)("a b", "$x"); got != c.want {
			t.Errorf("on %s with %s: got %s; want %s", c.goos, c.variable, got, c.want)
		}
	}
}
