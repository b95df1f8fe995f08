package proc

import (
	"crypto/rand"
	"os"
	"strings"
	"time"
)

// Tag marks processes through an inherited environment variable, so that they can be found even after
// they have left their process group. Finding them works only on Linux.
type Tag string

const tagPrefix = "MCPCONFORM_TAG_"

// NewTag returns a tag that no process has yet.
func NewTag() Tag { return Tag(tagPrefix + rand.Text()) }

// IsTag reports whether an environment variable's name is a tag.
func IsTag(name string) bool { return strings.HasPrefix(name, tagPrefix) }

// Env returns the entry to add to a program's environment.
func (t Tag) Env() string { return string(t) + "=1" }

// Kill kills every process that carries the tag.
func (t Tag) Kill() {
	// One pass is not enough: a process may fork between the look and the kill.
	for deadline := time.Now().Add(killWait); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		pids := t.Members()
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
