package clientfile

import (
	"slices"
	"strings"
	"testing"
)

func TestEachClientWithholdsItsOwnChoiceOfVariables(t *testing.T) {
	dir := home(t)
	variables := map[string]string{"A_TOKEN": "a", "DB": "https://me:pw@h", "GIVEN": "a", "OTEL_A": "a", "PATH": dir, "SSL_CERT_FILE": "a"}
	for name, value := range variables {
		t.Setenv(name, value)
	}
	const x, all = `"command": "x"`, "A_TOKEN DB GIVEN OTEL_A SSL_CERT_FILE"
	for _, tc := range []struct{ file, keys, from, withheld string }{
		{"unknown.json", x, "TypeScript SDK", all},
		{desktopFile, x, "TypeScript SDK", all},
		{cursorFile, x, "TypeScript SDK", all},
		{codeFile, x, "Claude Code", "OTEL_A"},
		{geminiFile, x, "Gemini CLI", "A_TOKEN DB SSL_CERT_FILE"},
		{codexFile, "command = 'x'\nenv_vars = ['GIVEN', {name = 'DB'}, {name = 'OTEL_A', source = 'remote'}]", "Codex", "A_TOKEN OTEL_A"},
		{vsCodeFile, x, "VS Code", ""},
		{zedFile, x, "Zed", ""},
		{opencodeFile, x, "opencode", ""},
	} {
		s, err := Load(save(t, dir, tc.file, inFile(tc.file, tc.keys)), "", Overrides{})
		if err != nil {
			t.Fatal(err)
		}
		got := s.Inheritance()
		withheld := slices.DeleteFunc(got.Withheld, func(name string) bool { return variables[name] == "" })
		if !strings.HasSuffix(got.From, tc.from) || strings.Join(withheld, " ") != tc.withheld {
			t.Errorf("%s: %s withholds %q; want %s and %q", tc.file, got.From, withheld, tc.from, tc.withheld)
		}
	}
}
