package fuzz

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Case is a sequence of calls to one tool.
type Case struct {
	Tool    string
	Calls   []jsonval.Object
	Pause   time.Duration // after the last reply, for a fault that comes late
	Timeout time.Duration // in place of the run's, if not 0
}

// ConnectLine is the line on which every scenario of a Case connects.
const ConnectLine = 4

var (
	plainName = regexp.MustCompile(`^\w[\w./-]*$`)
	longRun   = regexp.MustCompile(`[ \[]"a{40,}"`)
	unsafe    = regexp.MustCompile(`[^\w-]+`)
)

// Scenario returns the scenario that makes the calls, and that fails only by what the judge sees.
// about ends its first comment. With verbatim, no profile translates the calls or reads their results.
func (c Case) Scenario(about string, verbatim bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# The server answers these calls of %s properly, and lives on.%s\n", script.Literal(c.Tool), about)
	need, flags := "has:tools", "-any"
	if plainName.MatchString(c.Tool) && !verbatim {
		need = "tool:" + c.Tool
	}
	if c.Timeout > 0 {
		flags += " -timeout " + c.Timeout.String()
	}
	fmt.Fprintf(&out, "# needs: %s\n\nconnect\n", need)
	for _, args := range c.Calls {
		if need == "has:tools" {
			fmt.Fprintf(&out, "request %s tools/call %s\n", flags, script.Word(Show(jsonval.Object{"name": c.Tool, "arguments": args})))
		} else {
			fmt.Fprintf(&out, "call %s %s %s\n", flags, c.Tool, script.Word(Show(args)))
		}
	}
	if c.Pause > 0 {
		fmt.Fprintf(&out, "# The fault may come a moment after the reply.\nlet waited 'now + %v | until(now > .; .)'\n", c.Pause.Seconds())
	}
	out.WriteString("alive\n")
	return out.String()
}

// Show writes arguments as jq, with long filler text as a repetition.
func Show(args jsonval.Object) string {
	return longRun.ReplaceAllStringFunc(script.Literal(args), func(run string) string {
		return fmt.Sprintf(`%c("a" * %d)`, run[0], len(run)-len(` ""`))
	})
}

// Save writes a scenario into dir under a name of its own, and returns its path.
// A file that is there already is used if it is the same, and is never changed.
func Save(dir, tool, scenario string) (string, error) {
	name, sum := unsafe.ReplaceAllString(tool, "_"), sha256.Sum256([]byte(scenario))
	stem := filepath.Join(dir, fmt.Sprintf("%.64s-%x", name, sum[:4]))
	for n, path := 2, stem+".txtar"; ; n, path = n+1, fmt.Sprintf("%s-%d.txtar", stem, n) {
		if err := textfile.Create(path, []byte(scenario)); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		if old, err := textfile.Read(path); err == nil && string(old) == scenario {
			return path, nil
		}
	}
}
