package proc

import (
	"crypto/rand"
	"os"
	"time"
)

// Tag marks processes through an inherited environment variable, which finds
// them even after they have left their process group. Only Linux can look.
type Tag string

// NewTag returns a tag that no process has yet.
func NewTag() Tag { return Tag("MCPCONFORM_TAG_" + rand.Text()) }

// Env returns the entry to add to a program's environment.
func (t Tag) Env() string { return string(t) + "=1" }

// Kill kills every process that carries the tag.
func (t Tag) Kill() {
	// One pass is not enough: a process may fork between the look and the kill.
	for deadline := time.Now().Add(killWait); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		pids := t.members()
		if len(pids) == 0 {
			return
		}
		for _, pid := range pids {
			if p, err := os.FindProcess(pid); err == nil {
				_ = p.Kill() // it may have exited since
				_ = p.Release()
			}
		}
	}
}
