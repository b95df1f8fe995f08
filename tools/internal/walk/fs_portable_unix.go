//go:build unix && (!linux || portable)

package walk

import (
	"io/fs"
	"syscall"
)

const openFlags = syscall.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY

func isHidden(d fs.DirEntry) bool { return d.Name()[0] == '.' }
