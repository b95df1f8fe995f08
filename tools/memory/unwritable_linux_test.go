package memory

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// inOwnMounts reports whether the test may mount. If not, it has run the test again in a namespace where it may.
func inOwnMounts(t *testing.T) bool {
	const marker = "MCPCONFORM_TEST_OWN_MOUNTS"
	if os.Getenv(marker) != "" {
		return true
	}
	if err := exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run(); err != nil {
		t.Skipf("unshare cannot mount a tmpfs here: %v", err)
	}
	again := exec.Command("unshare", "-rm", os.Args[0], "-test.run", "^"+t.Name()+"$")
	again.Env = append(os.Environ(), marker+"=1")
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func smallDisk(t *testing.T) string {
	folder := t.TempDir()
	must(t, syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=1m"))
	t.Cleanup(func() { must(t, syscall.Unmount(folder, syscall.MNT_DETACH)) })
	return folder
}

func fillDisk(t *testing.T, folder string) (mend func()) {
	filler := filepath.Join(folder, "filler")
	if os.WriteFile(filler, make([]byte, 2<<20), 0o600) == nil {
		t.Fatal("the disk did not fill")
	}
	return func() { must(t, os.Remove(filler)) }
}

func protectDisk(t *testing.T, folder string) (mend func()) {
	must(t, syscall.Mount("", folder, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	return func() { must(t, syscall.Mount("", folder, "", syscall.MS_REMOUNT, "")) }
}

func TestMemoriesAreReadWhereNothingCanBeWritten(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	const lesson = "Run the migrations before deploying"
	states := map[string]func(*testing.T, string){
		"closed":     func(t *testing.T, folder string) { filled(t, folder, lesson).file.close() },
		"in the log": func(t *testing.T, folder string) { filled(t, folder, lesson).file.abandon() },
		"not indexed": func(t *testing.T, folder string) {
			e := filled(t, folder, "red fox")
			execute(t, e, "UPDATE memories SET content = '"+lesson+"'")
			e.file.close()
		},
		"not migrated": func(t *testing.T, folder string) {
			must(t, os.WriteFile(filepath.Join(folder, fileName), contents(t, "testdata/version2.db"), 0o600))
		},
	}
	for state, prepare := range states {
		for fault, spoil := range map[string]func(*testing.T, string) func(){"full": fillDisk, "read-only": protectDisk} {
			t.Run(state+", "+fault, func(t *testing.T) {
				folder := smallDisk(t)
				prepare(t, folder)
				mend := spoil(t, folder)
				c := newClient(t, folder)
				wantRead(t, c, lesson)
				text, isError := c.call("store_memory", `"content":"red hen"`)
				if !isError || !strings.Contains(text, "disk is full, or the file or its folder is read-only") {
					t.Errorf("a store gave %s; want an error that says why", text)
				}
				wantRead(t, c, lesson)
				mend()
				c.keep("A new migration")
				wantRead(t, c, "A new migration")
				wantRead(t, c, lesson)
			})
		}
	}
	t.Run("filled while open", func(t *testing.T) {
		folder := smallDisk(t)
		c := newClient(t, folder)
		c.keep(lesson)
		fillDisk(t, folder)
		wantRead(t, c, lesson)
	})
	t.Run("written by another server", func(t *testing.T) {
		writer := filled(t, smallDisk(t), lesson)
		view := t.TempDir()
		must(t, syscall.Mount(writer.file.folder, view, "", syscall.MS_BIND, ""))
		t.Cleanup(func() { must(t, syscall.Unmount(view, syscall.MNT_DETACH)) })
		must(t, syscall.Mount("", view, "", syscall.MS_REMOUNT|syscall.MS_BIND|syscall.MS_RDONLY, ""))
		c := newClient(t, view)
		wantRead(t, c, lesson)
		_, err := writer.store(t.Context(), "A new migration", 5, filter{})
		must(t, err)
		wantRead(t, c, "A new migration")
	})
}

func wantRead(t *testing.T, c client, note string) {
	t.Helper()
	for tool, args := range map[string]string{"list_memories": "", "search_memory": `"query":"migartions"`} {
		text, isError := c.call(tool, args)
		if isError || !strings.Contains(text, note) {
			t.Errorf("%s gave %s; want %q", tool, text, note)
		}
	}
}
