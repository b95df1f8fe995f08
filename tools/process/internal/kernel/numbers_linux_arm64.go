package kernel

// arm64 has only the newer forms of these calls, so they get numbers that no call has.
const (
	sysSelect = -2 - iota
	sysPoll
	sysEpollWait
)
