//go:build amd64 || arm64

package kernel

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// maxStages bounds the pipeline that a probe follows.
const maxStages = 16

// Probe looks at root and its descendants. input holds what a descriptor's
// link in /proc says if it is the input, such as "pipe:[123]". The caller must
// first have seen that no input is left unread.
func Probe(root int, input []string) Reading {
	t := readTree(root)
	reading := t.waitsOn(input, maxStages)
	if reading.Verdict == Busy && t.closed {
		reading.Verdict = Unknown
	}
	return reading
}

func (t *tree) waitsOn(input []string, stages int) Reading {
	var best Reading
	for _, p := range t.processes {
		verdict := t.judge(p, input)
		if verdict <= best.Verdict {
			continue
		}
		// In "cat | work", cat wants more long before the work is done. The
		// next stage is looked at after this one, so nothing slips between them.
		if out := p.link(1); stages > 0 && strings.HasPrefix(out, "pipe:") && slices.ContainsFunc(t.processes, func(q *process) bool { return q.link(0) == out }) {
			verdict = min(verdict, t.waitsOn([]string{out}, stages-1).Verdict)
		}
		if verdict > best.Verdict {
			best = Reading{verdict, p.commandLine()}
		}
	}
	return best
}

func (t *tree) judge(p *process, input []string) Verdict {
	verdict := Busy
	mainSleeps := false
	computes := false
	for _, tid := range p.threads {
		c, err := p.call(tid)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) {
			t.closed = true
		}
		if err != nil || c.running && tid == p.pid {
			return Busy
		}
		if c.running {
			computes = true
			continue
		}
		w, err := p.awaited(c)
		t.closed = t.closed || errors.Is(err, fs.ErrPermission)
		mainSleeps = mainSleeps || tid == p.pid && w.timed && len(w.links) == 0
		reads := func(link string) bool { return slices.Contains(input, link) }
		if !slices.ContainsFunc(w.links, reads) || !p.asleep(tid) {
			continue
		}
		others := slices.DeleteFunc(w.links, reads)
		switch isSocket := func(link string) bool { return strings.HasPrefix(link, "socket:") }; {
		case len(others) == 0 && !w.loop && tid == p.pid && w.timed:
			verdict = max(verdict, Timed)
		case len(others) == 0 && !w.loop && tid == p.pid:
			verdict = Blocked
		case w.timed || p.hasChildren || slices.ContainsFunc(others, isSocket):
			verdict = max(verdict, Listening)
		default:
			verdict = max(verdict, Idle)
		}
	}
	switch {
	case mainSleeps:
		return Busy // a helper thread reads ahead while the program does something else
	case computes && verdict == Blocked:
		return Unknown // a REPL with a job in the background, or a reader that feeds a worker
	case computes:
		return Busy
	}
	return verdict
}
