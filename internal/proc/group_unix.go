//go:build unix

package proc

import "syscall"

// family is a process group, which has the id of its first program.
type family struct{ id int }

func (g *Group) start() error {
	cmd := g.cmd
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A new session is already a new group, and asking for both fails.
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return err
	}
	g.id = cmd.Process.Pid
	return nil
}

// exited reports whether the program, which has exited, left nothing in its group.
func (g *Group) exited() (gone bool) { return syscall.Kill(-g.id, 0) != nil }

// Release lets what the program has left running outlive this process, which here it does anyway.
func (g *Group) Release() {}

// The only failure of these is that nothing is left to signal.
func (g *Group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }
func (g *Group) kill()      { _ = syscall.Kill(-g.id, syscall.SIGKILL) }
