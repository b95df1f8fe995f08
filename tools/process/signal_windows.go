package process

import (
	"fmt"
	"os"
	"syscall"
)

// signalNamed takes only SIGKILL, since Windows can do nothing else to a program without a console.
func signalNamed(name string) (syscall.Signal, error) {
	if name != "SIGKILL" {
		return 0, fmt.Errorf("there is no %s on Windows; use close_stdin, SIGKILL or force_terminate", name)
	}
	return syscall.SIGKILL, nil
}

func (s *session) signal(syscall.Signal) error {
	if s.group.State() != nil && !s.group.LeftAny() {
		return errExited
	}
	s.terminate()
	return nil
}

func signalName(*os.ProcessState) string { return "" }
