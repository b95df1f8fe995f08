//go:build unix && !linux

package process

// Only Linux tells the writer of a pipe how much is unread.
func unreadInPipe(int) bool { return false }
