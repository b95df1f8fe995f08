package kernel

import "golang.org/x/sys/unix"

const (
	sysSelect    = unix.SYS_SELECT
	sysPoll      = unix.SYS_POLL
	sysEpollWait = unix.SYS_EPOLL_WAIT
)
