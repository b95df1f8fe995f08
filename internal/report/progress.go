package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// Progress shows how far a run has come: on a terminal as one line that
// changes, elsewhere as a line for each stage. A nil *Progress shows nothing.
type Progress struct {
	out   io.Writer
	width int // 0 if out is no terminal

	mu          sync.Mutex
	stage       string
	done, total int
}

// NewProgress returns a Progress that writes to out, or nil if out is nil.
func NewProgress(out io.Writer) *Progress {
	if out == nil {
		return nil
	}
	return &Progress{out: out, width: terminalWidth(out)}
}

func terminalWidth(out io.Writer) int {
	if f, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// WantsColour reports whether out is a terminal whose user has not set NO_COLOR.
func WantsColour(out io.Writer) bool { return terminalWidth(out) > 0 && os.Getenv("NO_COLOR") == "" }

// Stage starts a stage of total steps; with none it is shown only on a terminal.
func (p *Progress) Stage(name string, total int) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stage = name
	p.done = 0
	p.total = total
	if p.width == 0 && total > 0 {
		fmt.Fprintf(p.out, "%s: %s\n", Plain(name), counted(total, "scenario"))
	}
	p.draw(name)
}

// Step says that the next step has begun.
func (p *Progress) Step(name string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	const bar = 20
	filled := bar * p.done / max(p.total, p.done)
	p.draw(fmt.Sprintf("[%s%s] %d/%d  %s  %s", strings.Repeat("=", filled), strings.Repeat(" ", bar-filled), p.done, p.total, p.stage, name))
}

// Clear removes the changing line.
func (p *Progress) Clear() {
	if p != nil {
		p.Stage("", 0)
	}
}

func (p *Progress) draw(line string) {
	if p.width > 0 {
		runes := []rune(Plain(line))
		fmt.Fprintf(p.out, "\r\x1b[K%s", string(runes[:min(len(runes), p.width-1)]))
	}
}
