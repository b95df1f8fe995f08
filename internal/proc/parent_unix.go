//go:build unix && !linux

package proc

import "syscall"

// These systems cannot tie a child's life to ours.
func dieWithParent(*syscall.SysProcAttr) {}

// Survivors cannot see here which descendants are still running.
func (g *Group) Survivors() (names []string, seen bool) { return nil, false }

// Descendants sees here only whether a program has left something in its group, and gives that the group's id.
func Descendants(groups ...*Group) map[*Group][]Descendant {
	found := map[*Group][]Descendant{}
	for _, g := range groups {
		if g.LeftAny() {
			found[g] = []Descendant{{Pid: g.id}}
		}
	}
	return found
}
