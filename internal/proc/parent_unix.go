//go:build unix && !linux

package proc

import "syscall"

// These systems cannot tie a child's life to ours.
func dieWithParent(*syscall.SysProcAttr) {}

// Survivors cannot see here which descendants are still running.
func (g *Group) Survivors() (names []string, seen bool) { return nil, false }
