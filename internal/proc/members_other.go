//go:build !linux

package proc

// Members lists the live processes with the tag, where the system tells.
func (t Tag) Members() []int { return nil }
