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

// A file of /proc comes a page at a time, so a short read is not its end.
func TestOpenerReadsOnAfterAShortReadOfProc(t *testing.T) {
	var opener Opener
	defer opener.Close()
	h, err := opener.Open(&File{Path: "/proc/self/smaps", Name: "smaps"})
	if err != nil {
		t.Skipf("no /proc here: %v", err)
	}
	defer h.Close()
	n, err := h.Read(make([]byte, 16<<20))
	if n == 0 || err != nil {
		t.Errorf("the first read gave %d bytes and %v", n, err)
	}
}
