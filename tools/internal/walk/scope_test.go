package walk

import (
	"cmp"
	"path/filepath"
	"testing"
)

type scopeCase struct {
	name  string
	files tree
	root  string // "r" if empty
	opts  Options
	want  string
}

// layout adds the files that the cases' rules speak of.
func (c scopeCase) layout(t *testing.T) (root string) {
	dir := plant(t, tree{"r/a": "", "r/b": "", "r/s/a": "", "r/s/b": ""})
	c.files.write(t, dir)
	return filepath.Join(dir, cmp.Or(c.root, "r"))
}

func scopeCases() []scopeCase {
	const git = "r/.git/HEAD"
	return []scopeCase{
		{name: "hidden left out", files: tree{"r/.h": "", "r/.d/f": ""}, want: "a b s/a s/b"},
		{name: "hidden included", files: tree{git: ""}, opts: Options{Hidden: true}, want: ".git/HEAD a b s/a s/b"},
		{name: "hidden allowed by a rule", files: tree{"r/.ignore": "!.d", "r/.d/f": "", "r/.d/.g": ""}, want: ".d/f a b s/a s/b"},
		{name: "no ignore", files: tree{"r/.ignore": "a\n!.ignore"}, opts: Options{NoIgnore: true}, want: "a b s/a s/b"},
		{name: "gitignore outside a repository", files: tree{"r/.gitignore": "a"}, want: "a b s/a s/b"},
		{name: "gitignore", files: tree{git: "", "r/.gitignore": "a"}, want: "b s/b"},
		{name: "jujutsu", files: tree{"r/.jj/x": "", "r/.gitignore": "a"}, want: "b s/b"},
		{name: "git as a file", files: tree{"r/.git": "", "r/.gitignore": "a"}, want: "b s/b"},
		{name: "deeper file wins", files: tree{git: "", "r/.gitignore": "a", "r/s/.gitignore": "!a"}, want: "b s/a s/b"},
		{name: "ignored folder stays shut", files: tree{"r/.ignore": "s/\n!s/a"}, want: "a b"},
		{name: "nested repository", files: tree{git: "", "r/.gitignore": "a", "r/.ignore": "b", "r/s/.git/HEAD": ""}, want: "s/a"},
		{name: "exclude yields to gitignore", files: tree{"r/.git/info/exclude": "a\nb", "r/.gitignore": "!/a"}, want: "a"},
		{name: "linked work tree", files: tree{"r/.git": "gitdir: ../m/w\n", "m/w/commondir": "../../m\n", "m/info/exclude": "a"}, want: "b s/b"},
		{name: "ignore beats a deeper gitignore", files: tree{git: "", "r/.ignore": "a", "r/s/.gitignore": "!a"}, want: "b s/b"},
		{name: "rgignore beats a deeper ignore", files: tree{".rgignore": "!a", "r/s/.ignore": "*"}, want: "a b s/a"},
		{name: "parent rules", files: tree{git: "", "r/.gitignore": "/s/a\n/b"}, root: "r/s", want: "b"},
		{name: "ignored root", files: tree{"r/.ignore": "s"}, root: "r/s", want: "a b"},
		{name: "gitignore above the repository", files: tree{git: "", ".gitignore": "a"}, want: "a b s/a s/b"},
		{name: "BOM and CRLF", files: tree{"r/.ignore": "\uFEFFa\r\ns/\r\n"}, want: "b"},
		{name: "global yields to exclude", files: tree{"home/.config/git/ignore": "a\nb", "r/.git/info/exclude": "!b"}, want: "b s/b"},
		{name: "global outside a repository", files: tree{"home/.config/git/ignore": "a"}, want: "a b s/a s/b"},
		{name: "configured global", files: tree{git: "", "home/.gitconfig": "[core]\n\texcludesFile = \"~/mine\"\n", "home/mine": "b", "home/.config/git/ignore": "a"}, want: "a s/a"},
	}
}

func TestIgnoreFiles(t *testing.T) {
	for _, c := range scopeCases() {
		t.Run(c.name, func(t *testing.T) { expect(t, c.layout(t), c.opts, c.want, nil) })
	}
}

func TestExcludesFile(t *testing.T) {
	for config, want := range map[string]string{
		"[core]\nexcludesfile=a\nexcludesfile = b ; note": "b",
		"[Core] excludesFile = \"a #b\"\r\n":              "a #b",
		"[core]\nexcludesfile = C:\\\\x":                  `C:\x`,
		"[core]\n# excludesfile = a":                      "",
		"[other]\nexcludesfile = a":                       "",
	} {
		if got, _ := excludesFile(config); got != want {
			t.Errorf("%q: got %q, want %q", config, got, want)
		}
	}
}
