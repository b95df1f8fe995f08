package process

import "golang.org/x/sys/unix"

func unreadInPipe(fd int) bool {
	n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ) // Linux's other name for FIONREAD
	return err == nil && n > 0
}
