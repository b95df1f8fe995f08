package process

import (
	"regexp"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/tools/process/internal/kernel"
)

// How long output must have been quiet before a program counts as waiting. The less the
// kernel can tell, the longer that is.
const (
	settled   = 2 * time.Millisecond
	quiet     = 30 * time.Millisecond
	longQuiet = 300 * time.Millisecond
)

// maxPrompt is how much of the last line counts as the prompt.
const maxPrompt = 256

// How a wait for input was detected.
const (
	byKernel = "kernel"
	byText   = "text"
)

// waitEvidence is the evidence on whether a program waits for input.
type waitEvidence struct {
	kernel  kernel.Verdict
	quiet   time.Duration // since the last input or output
	prompt  string        // the unfinished last line, as far as it came after the last input
	earlier string        // the prompt of the previous wait
}

// detect returns byKernel or byText if the evidence shows a wait for input, and otherwise "".
func (s waitEvidence) detect() string {
	cameBack := s.earlier != "" && strings.HasSuffix(s.prompt, s.earlier)
	var needed time.Duration
	switch {
	case s.kernel == kernel.Blocked:
	case s.kernel == kernel.Busy:
		return ""
	case s.kernel == kernel.Unknown:
		if cameBack && s.quiet >= quiet || looksLikePrompt(s.prompt) && s.quiet >= longQuiet {
			return byText
		}
		return ""
	case cameBack:
		needed = settled
	case looksLikePrompt(s.prompt), s.kernel == kernel.Idle && s.earlier == "":
		needed = quiet
	case s.kernel == kernel.Idle, s.kernel == kernel.Timed, s.earlier == "":
		needed = longQuiet
	default:
		return "" // an event loop that has shown a prompt before is still at its work
	}
	if s.quiet < needed {
		return ""
	}
	return byKernel
}

var (
	promptEnd = regexp.MustCompile(`(?:[>$#:?❯»]|(?:^|\D)%|^\s*\.{3}|^[+|]|^\([\w -]+\)|\[[^\]]*/[^\]]*\]|\([^)]*/[^)]*\)|[:?] *[\[(][^\])]*[\])]) *$`)
	counter   = regexp.MustCompile(`\d+/\d+[\])] *$|(={2,}>?|#{2,}) *$`)
	escapes   = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)|[\x00-\x08]`)
)

// looksLikePrompt goes by how a line ends. It leaves out "Loading... " and bars of progress.
func looksLikePrompt(line string) bool {
	return promptEnd.MatchString(line) && !counter.MatchString(line)
}

// lastLine returns what a terminal would show on the line that text ends in.
func lastLine(text []byte) string {
	line := string(text)
	line = line[strings.LastIndexAny(line, "\r\n")+1:]
	return strings.ToValidUTF8(escapes.ReplaceAllString(line, ""), "")
}
