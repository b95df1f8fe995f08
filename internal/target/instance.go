package target

import (
	"os"
	"syscall"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
)

// instance is one start of a server: a process, or a function in the runner's own.
type instance interface {
	// Done is closed when it has ended.
	Done() <-chan struct{}
	// Wait reports whether it ends within d.
	Wait(d time.Duration) bool
	// Stop ends it and all that it started, and reports whether asking was enough.
	Stop(grace time.Duration) bool
	// Survivors names the processes that it started and that still run. seen is false if that cannot be told.
	Survivors() (names []string, seen bool)

	// ending returns its exit status, and that in words. It must have ended.
	ending() (status int, words string)
	// interrupt asks it alone to end.
	interrupt()
}

type process struct{ *proc.Group }

func (p process) ending() (int, string) { return p.State().ExitCode(), p.State().String() }

func (p process) interrupt() {
	if running, err := os.FindProcess(p.Pid()); err == nil && running.Signal(syscall.SIGTERM) != nil {
		_ = running.Kill() // there are no signals on Windows
	}
}
