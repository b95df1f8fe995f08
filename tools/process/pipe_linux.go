package process

import "golang.org/x/sys/unix"

func unreadInPipe(fd int) bool {
	n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ) // Linux's other name for FIONREAD
	return err == nil && n > 0
}

// collectsLines reports whether a terminal holds input back until its line ends.
func collectsLines(fd int) bool {
	mode, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil && mode.Lflag&unix.ICANON != 0
}
