//go:build !linux

package proc

func (t Tag) members() []int { return nil }

// Survivors names the descendants that are still running, where the system tells.
func (g *Group) Survivors() []string { return nil }
