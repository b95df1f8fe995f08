package walk

import (
	"io/fs"
	"syscall"
)

const openFlags = syscall.O_RDONLY

func isHidden(d fs.DirEntry) bool {
	if d.Name()[0] == '.' {
		return true
	}
	info, err := d.Info()
	if err != nil {
		return false
	}
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&syscall.FILE_ATTRIBUTE_HIDDEN != 0
}
