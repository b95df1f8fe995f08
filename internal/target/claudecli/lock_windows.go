package claudecli

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// hold creates a file, which counts as held until every copy of the handle is closed.
func hold(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// isHeld opens the file on the condition that nobody may write to it. Two that look at once do not disturb each other.
func isHeld(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	file, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING, 0, 0)
	if err == nil {
		_ = windows.CloseHandle(file) // it was not even read
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
