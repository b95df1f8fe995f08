package walk

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

func TestUnreadableEntriesAreReported(t *testing.T) {
	dir := plant(t, tree{".ignore": "z", "locked/f": "", "z": ""})
	for _, path := range []string{dir, filepath.Dir(dir)} {
		must(t, os.Chmod(path, 0o755))
	}
	for _, name := range []string{"/.ignore", "/locked"} {
		must(t, os.Chmod(dir+name, 0))
		t.Cleanup(func() { must(t, os.Chmod(dir+name, 0o755)) })
	}
	if os.Geteuid() == 0 {
		// Root reads anything, so this thread alone opens files as nobody.
		const nobody = 65534
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		must(t, syscall.Setfsuid(nobody))
		defer func() { must(t, syscall.Setfsuid(0)) }()
	}
	expect(t, dir, Options{}, "z", map[string]error{"locked": fs.ErrPermission, ".ignore": fs.ErrPermission})
}
