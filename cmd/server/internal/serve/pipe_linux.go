package serve

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipeBytes is well below what Linux allows, as all of a user's pipes share one budget.
const pipeBytes = 512 << 10

// widenPipe lets a large reply be written without waiting for the client after every 64 KiB.
// It is only for speed, so out need not be a pipe, and a refusal does not matter.
func widenPipe(out io.Writer) {
	file, ok := out.(syscall.Conn)
	if !ok {
		return
	}
	raw, err := file.SyscallConn()
	if err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeBytes) })
	}
}
