package script

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

var (
	failLine = regexp.MustCompile(`(?m)^FAIL: .*?:\d+: (.*)$`)
	// ownMistake matches the failures that no server can have caused.
	ownMistake = regexp.MustCompile(`^(usage:|unsupported:|error parsing regexp:|bad -count=)`)
)

// notInstalled is the part of exec.ErrNotFound's text that every system has.
const notInstalled = "executable file not found"

// builtinFailure reads what went wrong in one of testscript's own commands from its log.
// The library gives no error value for it.
func builtinFailure(log string) error {
	if i := strings.LastIndex(log, "> ["+lineCondition); i >= 0 {
		_, log, _ = strings.Cut(log[i:], "] ")
	}
	line, rest, _ := strings.Cut(log, "\n")
	line = oneLine(strings.ReplaceAll(line, quotedNewline, "\n"))
	match := failLine.FindStringSubmatchIndex(rest)
	if match == nil {
		return errors.New(strings.TrimSpace(log))
	}
	cause, output := rest[match[2]:match[3]], strings.TrimSpace(rest[:match[0]])
	message := strings.TrimSpace(line) + ": " + cause
	switch {
	case strings.Contains(output, notInstalled):
		return fmt.Errorf("%s: the program is not installed; # needs: exec:NAME skips the scenario instead", strings.TrimSpace(line))
	case ownMistake.MatchString(cause):
		return errors.New(message)
	}
	return &failure{rule: spec.RuleExpect, message: message, detail: output, unrelated: true}
}

// runAlone runs a script outside go test.
func runAlone(p testscript.Params) *harness {
	h, done := &harness{}, make(chan struct{})
	go func() {
		defer close(done)
		testscript.RunT(h, p)
	}()
	<-done
	return h
}

// harness is the testscript.T for one script on a goroutine of its own.
type harness struct {
	log             string
	reason          string
	failed, skipped bool
}

func (h *harness) Skip(args ...any) {
	h.skipped, h.reason = true, fmt.Sprint(args...)
	if h.reason == "" {
		h.reason = "the scenario says skip"
	}
	runtime.Goexit()
}

func (h *harness) Fatal(args ...any) {
	h.Log(args...)
	h.FailNow()
}

func (h *harness) FailNow() {
	h.failed = true
	runtime.Goexit()
}

func (h *harness) Log(args ...any)                    { h.log += fmt.Sprint(args...) }
func (h *harness) Run(_ string, f func(testscript.T)) { f(h) }
func (h *harness) Parallel()                          {}
func (h *harness) Verbose() bool                      { return false }
