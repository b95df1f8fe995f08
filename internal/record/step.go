package record

import (
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// step is one request of the client, and the lines that it becomes.
type step struct {
	number int
	method string
	tool   string
	params jsonval.Object // a tool's arguments, or else the params
	args   string         // params as a jq expression
	uses   []*id
	data   jsonval.Object // the reply's .data, if an object
	items  []any          // the items of a list's pages so far
	asked  []inputRequest

	taskKeys map[string]bool // those of the questions that its task has asked

	sent, answered int    // blocks of the file; they differ if later requests overtook it
	answers        string // the answer commands that come before the step
	line           string // the command; a comment if the request is left out
	failed         bool
	lets           []string
	check          string // an expect command that follows the step
	name           string // the name of its golden
	filter         string // the golden's jq
	value          any    // for the golden; nil if there is none
	mentions       []*id
	echoes         []golden.Mask
	isAssertion    bool // it sends nothing, but checks the questions that the server asked

	queued  bool
	written []byte
}

// markChanged has the next save write the lines and the golden of a step again.
func (r *recorder) markChanged(s *step) {
	if !s.queued {
		s.queued = true
		r.changed = append(r.changed, s)
	}
}

// leaveOut puts a comment in a step's place. It does not mark the step as changed, so a conversation
// with nothing but such comments creates no file.
func (r *recorder) leaveOut(s *step, why string) {
	what := s.method
	if s.tool != "" {
		what = s.tool
	}
	r.file.set(s.sent, "\n# Left out: "+oneLine(r.redact(jsonval.Clip(what, 100)))+", which "+why+".\n")
}

func (s *step) render(f *file) {
	if s.line == "" {
		f.set(s.sent, "")
		f.set(s.answered, "")
		return
	}
	not := ""
	if s.failed {
		not = "! "
	}
	after := strings.Join(s.lets, "") + s.check
	if s.value != nil {
		after += "golden -varying " + s.name
		if s.filter != "" {
			after += " " + script.Word(s.filter)
		}
		after += "\n"
	}
	if s.isAssertion {
		f.set(s.sent, s.line+"\n"+after)
		return
	}
	if s.value == nil {
		after += "# No golden: the reply depends on how far the work has come.\n"
	}
	if s.answered == s.sent {
		f.set(s.sent, "\n"+s.answers+not+s.line+"\n"+after)
		return
	}
	label := "bg" + strconv.Itoa(s.number)
	verb, rest, _ := strings.Cut(s.line, " ")
	f.set(s.sent, "\n"+s.answers+verb+" -bg "+label+" "+rest+"\n")
	f.set(s.answered, "\n"+not+"await "+label+"\n"+after)
}

// target returns the words that name the step's tool or method, and its arguments.
func (s *step) target() string {
	words := script.Word(s.method)
	if s.tool != "" {
		words = script.Word(s.tool)
	}
	if s.args != "{}" {
		words += " " + script.Word(s.args)
	}
	return words
}
