package symbols

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/mcpconform/mcpconform/tools"
)

func TestMain(m *testing.M) {
	// regexp2's clock runs until the last time limit has passed.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

// A project is a tree and an engine over it.
type project struct {
	*testing.T
	*engine
	config tools.Config
	parsed int // by the last search
}

func newProject(t *testing.T, files map[string]string) *project {
	p := &project{T: t, config: tools.Config{Roots: []string{t.TempDir()}, Data: t.TempDir()}}
	for name, source := range files {
		p.write(name, source)
	}
	return p.another()
}

// another starts a second engine on the same tree and data folder.
func (p *project) another() *project {
	e, err := newEngine(p.config)
	p.must(err)
	p.Cleanup(e.close)
	return &project{T: p.T, engine: e, config: p.config}
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.config.Roots[0], name) }

func (p *project) write(name, source string) {
	p.Helper()
	if filepath.Ext(name) == ".go" {
		source = "package p\n" + source
	}
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	p.must(os.WriteFile(p.path(name), []byte(source), 0o600))
}

func (p *project) ask(q query) *answer {
	p.Helper()
	if q.limit == 0 {
		q.limit = 100
	}
	p.parsed = 0
	a, err := p.search(p.Context(), q, func(string, int, int) { p.parsed++ })
	p.must(err)
	return a
}

func (a *answer) names() (names []string) {
	for _, r := range a.Results {
		names = append(names, r.Name)
	}
	return names
}

// holds checks the names in the whole index.
func (p *project) holds(when string, want ...string) {
	p.Helper()
	if a := p.ask(query{pattern: "."}); !slices.Equal(a.names(), want) || len(a.Notes) > 0 {
		p.Errorf("%s: got %v %v, want %v", when, a.names(), a.Notes, want)
	}
}
