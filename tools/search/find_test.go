package search

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
)

func project(t *testing.T) tree {
	files := map[string]string{".gitignore": "built/\n.secret\n*.log\n!.kept\n", "image.png": "needle\x00"}
	for _, name := range []string{
		".env", ".git/HEAD", ".git/x.tsx", ".github/ci.yml", ".hidden.ts", ".kept", ".secret", "[id].vue", "a,b.txt", "app.tsx",
		"auth.service.ts", "built/out.js", "cafe\u0301.md", "debug.log", "na\u00efve.md", "src/lib/u.ts", "vite.config.js",
	} {
		files[name] = "needle"
	}
	return newTree(t, files)
}

func TestNamesAreFoundAsPeopleWriteThem(t *testing.T) {
	tr := project(t)
	const scripts = "app.tsx auth.service.ts src/lib/u.ts"
	for args, want := range map[string]string{
		`".env"`:                          ".env",
		`".gitignore"`:                    ".gitignore",
		`".e*"`:                           ".env",
		`"**/.env"`:                       ".env",
		`"^\\.e"`:                         ".env",
		`"{.env,.kept}"`:                  ".env .kept",
		`".env|*.js"`:                     ".env vite.config.js",
		`".env|*.ts"`:                     ".env auth.service.ts src/lib/u.ts",
		`".env","literalSearch":true`:     ".env",
		`".github/*.yml"`:                 ".github/ci.yml",
		`".git/HEAD"`:                     ".git/HEAD",
		`"auth.service"`:                  "auth.service.ts",
		`"vite.config"`:                   "vite.config.js",
		`".tsx"`:                          "app.tsx",
		`"[id].vue"`:                      "[id].vue",
		`"a,b.txt"`:                       "a,b.txt",
		`"u.ts, app.tsx"`:                 "app.tsx src/lib/u.ts",
		`"*.ts|*.tsx"`:                    scripts,
		`"*.ts, *.tsx"`:                   scripts,
		`"*.(ts|tsx)"`:                    scripts,
		`"lib/u.ts"`:                      "src/lib/u.ts",
		`"lib/*.ts"`:                      "src/lib/u.ts",
		`"lib/"`:                          "src/lib/u.ts",
		`"lib/u","literalSearch":true`:    "src/lib/u.ts",
		`"src/lib/u.ts","path":"src/lib"`: "src/lib/u.ts",
		`"src/**","path":"built"`:         "",
		`"caf\u00e9.md"`:                  "cafe\u0301.md",
		`"^CAF\u00c9"`:                    "cafe\u0301.md",
		`"caf?.md"`:                       "cafe\u0301.md",
		`"cafe"`:                          "cafe\u0301.md",
		`"nai\u0308ve"`:                   "na\u00efve.md",
		`"*.js"`:                          "vite.config.js",
		`"*.js","includeIgnored":true`:    "built/out.js vite.config.js",
		`"e","includeIgnored":true,"filePattern":"*t"`:                         ".kept",
		`"*","filePattern":"*.ts,*.tsx"`:                                       scripts,
		`"*","filePattern":".ts, .tsx"`:                                        scripts,
		`"*","filePattern":"*.{ts,tsx},!a*"`:                                   "src/lib/u.ts",
		`"*","filePattern":"*.{ts|tsx}"`:                                       scripts,
		`"*","filePattern":"a,b.txt"`:                                          "a,b.txt",
		`"*","filePattern":".env,*.ts"`:                                        ".env auth.service.ts src/lib/u.ts",
		`"*","filePattern":"caf\u00e9.*"`:                                      "cafe\u0301.md",
		`"needle","searchType":"content","filePattern":".github/**,*.ts,!src"`: ".github/ci.yml:1:needle auth.service.ts:1:needle",
		fmt.Sprintf("%q", filepath.ToSlash(tr.root)+"src/**/*.ts"):             "src/lib/u.ts",
	} {
		got := filepath.ToSlash(tr.search(`"earlyTermination":false,"timeout_ms":0,"pattern":`+args, 100))
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestAnEmptyResultSaysWhatWasPassedOver(t *testing.T) {
	tr := project(t)
	check := func(args string, want ...string) {
		t.Helper()
		_, p, _ := tr.call("start_search", `"path":".","timeout_ms":0,"pattern":%s`, args)
		prose, p, _ := tr.call("get_more_search_results", `"sessionId":%q,"wait_ms":60000`, p.SessionID)
		if len(p.Notes) != len(want) {
			t.Fatalf("%s: got %q; want %q", args, p.Notes, want)
		}
		for i, note := range p.Notes {
			if !strings.Contains(note, want[i]) || !strings.Contains(prose, note) {
				t.Errorf("%s: got %q; want %q, and in the prose too", args, note, want[i])
			}
		}
	}
	const hidden, ignored = "hidden: .git/, .github/. Set includeHidden", "built/. Set includeIgnored"
	const all = `,"includeHidden":true,"includeIgnored":true`
	const names = `Set searchType to "content"`
	check(`"app"`)
	check(`"*.rs"` + all)
	check(`"needle"`+all, names)
	check(`"*.log"`, hidden, "built/, debug.log. Set includeIgnored")
	check(`".secret"`, "hidden: .git/.", ".secret, built/. Set includeIgnored")
	check(`"secret"`, names, hidden, ignored, ".secret. Set includeHidden and includeIgnored")
	check(`"vite.config"`, "as a part", hidden, ignored)
	check(`"lib/u.ts"`+all, "at another depth")
	check(`"lib"`+all, names, "fits folders: src/lib/.")
	check(`"app","filePattern":"*.go"`+all, names, "filePattern: app.tsx.")
	check(`"needle","searchType":"content","filePattern":"*.png"`+all, "and 13 more", "binary: image.png.")
	check(`"needle","searchType":"content"`)
	check(`"needle(x)","searchType":"content"`+all, "Set literalSearch", "binary: image.png.")
	check(`"needle(x)","searchType":"content","literalSearch":true`+all, "binary: image.png.")
	check(`"(needle)","searchType":"content"`)
	if err := os.Symlink("src", "link"); err != nil {
		t.Skipf("no symlinks here: %v", err)
	}
	check(`"nothing"`+all, names, "links: link.")
}

func FuzzNamePatterns(f *testing.F) {
	for _, seed := range []string{"*.{a,b}|c", `a\`, "!,[,", "@(a|b)", "}{|", "/", "./", "!/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		filter, err := newFileFilter(pattern, true)
		if err == nil {
			filter.admitsFile("a/b")
		}
		m, err := newNameMatcher(pattern, false, true)
		file := &walk.File{Path: "/" + pattern, Rel: pattern}
		plain := utf8.ValidString(pattern) && !strings.Contains(pattern, `\`)
		if err == nil && plain && m.best(t.Context(), file, asPart, false) == noReading {
			t.Errorf("%q does not find a file of that name", pattern)
		}
	})
}
