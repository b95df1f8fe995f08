// Package proc starts a program so that it and everything it starts can be
// ended together.
package proc

import (
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"
)

// killWait bounds the wait for a killed process, which may be stuck in the kernel.
const killWait = 5 * time.Second

// Group is a running program and its descendants.
type Group struct {
	family
	cmd  *exec.Cmd
	tag  Tag
	done chan struct{}
	gone atomic.Bool // the program has exited and nothing is left in its group, so its id may be reused
}

// Start starts cmd in a process group of its own, or on Windows in a Job Object. Its standard
// streams must be nil or files: with anything else a lingering child would delay Done.
func Start(cmd *exec.Cmd) (*Group, error) {
	g := &Group{cmd: cmd, tag: NewTag(), done: make(chan struct{})}
	cmd.Env = append(cmd.Environ(), g.tag.Env())
	if err := KeepArguments(cmd); err != nil {
		return nil, err
	}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends,
		// so that thread is kept for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := g.start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // the outcome is in cmd.ProcessState
			g.gone.Store(g.exited())
			close(g.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return g, nil
}

// Pid returns the id of the program itself.
func (g *Group) Pid() int { return g.cmd.Process.Pid }

// Done is closed when the program itself has exited.
func (g *Group) Done() <-chan struct{} { return g.done }

// State returns how the program exited, or nil while it runs.
func (g *Group) State() *os.ProcessState {
	select {
	case <-g.done:
		return g.cmd.ProcessState
	default:
		return nil
	}
}

// Wait reports whether the program exits within d.
func (g *Group) Wait(d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-g.done:
		return true
	case <-timer.C:
		return g.State() != nil
	}
}

// Stop asks the group to end, gives the program grace to do so, and kills
// whatever is left. It reports whether the program ended without being killed.
func (g *Group) Stop(grace time.Duration) bool {
	if g.State() == nil {
		g.terminate()
		g.Wait(grace)
	}
	ended := g.State() != nil
	if !ended || g.LeftAny() {
		g.kill()
	}
	g.tag.Kill()
	g.Wait(killWait)
	return ended
}

// LeftAny reports whether the program has exited and others are still in its group.
func (g *Group) LeftAny() bool {
	if g.State() == nil || g.gone.Load() {
		return false
	}
	if g.exited() {
		g.gone.Store(true)
	}
	return !g.gone.Load()
}

// A Descendant is a live process that a group's program has started, directly or not.
type Descendant struct {
	Pid     int
	Parent  int    // 0 if the system does not tell
	Command string // empty if the system does not tell
}
