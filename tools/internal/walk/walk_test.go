package walk

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// A tree maps slash paths to contents.
type tree map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files tree) write(t testing.TB, dir string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// plant writes files to a new folder and makes its "home" the user's, so that
// no real git configuration applies.
func plant(t testing.TB, files tree) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, filepath.Join(dir, "home"))
	}
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(dir, "home", ".gitconfig"))
	t.Setenv("GIT_CONFIG_SYSTEM", filepath.Join(dir, "home", "system"))
	files.write(t, dir)
	return dir
}

// collect returns the files visited, and the problems by base name.
func collect(root string, opts Options) (rels []string, problems map[string]error) {
	problems = map[string]error{}
	opts.Problem = func(path string, err error) { problems[filepath.Base(path)] = err }
	Walk(context.Background(), root, opts, func(f *File) bool {
		rels = append(rels, f.Rel)
		return true
	})
	return rels, problems
}

func expect(t *testing.T, root string, opts Options, want string, wantProblems map[string]error) {
	t.Helper()
	got, problems := collect(root, opts)
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("visited %q, want %q", got, want)
	}
	if len(problems) != len(wantProblems) {
		t.Errorf("problems %v, want %v", problems, wantProblems)
	}
	for name, want := range wantProblems {
		if !errors.Is(problems[name], want) {
			t.Errorf("problem with %s is %v, want %v", name, problems[name], want)
		}
	}
}

func only(t *testing.T, root string) *File {
	t.Helper()
	var files []*File
	Walk(t.Context(), root, Options{}, func(f *File) bool {
		files = append(files, f)
		return true
	})
	if len(files) != 1 {
		t.Fatalf("visited %d files, want 1", len(files))
	}
	return files[0]
}

func TestFilesComeInPathOrder(t *testing.T) {
	const want = "B a/b/c a/b.c a-b/x a.go a0 ab/c z"
	files := tree{}
	for _, name := range strings.Fields(want) {
		files[name] = ""
	}
	expect(t, plant(t, files), Options{}, want, nil)
}

func TestFolderLargerThanOneRead(t *testing.T) {
	files := tree{}
	var want []string
	for i := range 400 {
		name := strings.Repeat("n", 100) + string([]byte{'a' + byte(i/26), 'a' + byte(i%26)})
		files[name] = ""
		want = append(want, name)
	}
	expect(t, plant(t, files), Options{}, strings.Join(want, " "), nil)
}

func TestSkipPrunesFolders(t *testing.T) {
	var asked []string
	skip := func(rel string, isDir bool) bool {
		asked = append(asked, rel)
		return isDir && rel == "a" || !isDir && rel == "b/x"
	}
	expect(t, plant(t, tree{".h": "", "a/x": "", "b/x": "", "b/y": ""}), Options{Skip: skip}, "b/y", nil)
	if want := []string{"a", "b", "b/x", "b/y"}; !slices.Equal(asked, want) {
		t.Errorf("asked about %q, want %q", asked, want)
	}
}

func TestWalkStops(t *testing.T) {
	dir := plant(t, tree{"a/1": "", "a/2": "", "b": ""})
	for _, byContext := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		visits := 0
		Walk(ctx, dir, Options{}, func(*File) bool {
			visits++
			if byContext {
				cancel()
			}
			return byContext
		})
		cancel()
		if visits != 1 {
			t.Errorf("by context %v: %d visits, want 1", byContext, visits)
		}
	}
}

func TestFileOutlivesTheWalk(t *testing.T) {
	dir := plant(t, tree{"a/b.txt": "hello"})
	t.Chdir(dir)
	f := only(t, ".")
	if want := (File{Path: filepath.Join(dir, "a", "b.txt"), Rel: "a/b.txt", Name: "b.txt"}); *f != want {
		t.Errorf("got %+v, want %+v", *f, want)
	}
	h, err := f.Open()
	must(t, err)
	if size, err := h.Size(); size != 5 || err != nil {
		t.Errorf("Size = %d, %v", size, err)
	}
	must(t, iotest.TestReader(h, []byte("hello")))
	must(t, h.Close())
}

func TestZeroHandleFails(t *testing.T) {
	var h Handle
	_, readErr := io.ReadAll(h)
	_, sizeErr := h.Size()
	for _, err := range []error{readErr, sizeErr, h.Close()} {
		if !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("got %v, want %v", err, fs.ErrInvalid)
		}
	}
}

func TestRootFileBypassesFilters(t *testing.T) {
	dir := plant(t, tree{".ignore": "*", ".secret": ""})
	expect(t, filepath.Join(dir, ".secret"), Options{Skip: func(string, bool) bool { return true }}, ".secret", nil)
}

func TestMissingRootIsReported(t *testing.T) {
	expect(t, filepath.Join(t.TempDir(), "none"), Options{}, "", map[string]error{"none": fs.ErrNotExist})
}

func TestFolderThatVanishesIsReported(t *testing.T) {
	dir := plant(t, tree{"a/x": "", "b": ""})
	remove := func(string, bool) bool {
		must(t, os.RemoveAll(filepath.Join(dir, "a")))
		return false
	}
	expect(t, dir, Options{Skip: remove}, "b", map[string]error{"a": fs.ErrNotExist})
}

func TestDepthIsLimited(t *testing.T) {
	deep := strings.Repeat("d/", maxDepth)
	dir := plant(t, tree{deep + "f": "", deep + "over/f": "", "z": ""})
	expect(t, dir, Options{}, deep+"f z", map[string]error{"over": errTooDeep})
}

func TestUnusableIgnoreFilesAreReported(t *testing.T) {
	dir := plant(t, tree{".ignore": strings.Repeat("a\n", maxRuleBytes/2+1), ".rgignore/x": "", "a": ""})
	expect(t, dir, Options{}, "a", map[string]error{".ignore": errTooLarge, ".rgignore": errSpecial})
}
