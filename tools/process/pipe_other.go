//go:build unix && !linux

package process

// Only Linux tells the writer of a pipe how much is unread.
func unreadInPipe(int) bool { return false }

// The limit on a terminal's line is known only for Linux.
func collectsLines(int) bool { return false }
