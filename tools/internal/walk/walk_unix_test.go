//go:build linux || darwin

package walk

import (
	"errors"
	"io"
	"os"
	"syscall"
	"testing"
)

func TestSymlinksBelowTheRootAreNotFollowed(t *testing.T) {
	dir := plant(t, tree{"a/f": ""})
	for link, target := range map[string]string{"a/loop": "..", "self": "self", "file": "a/f", "broken": "none"} {
		must(t, os.Symlink(target, dir+"/"+link))
	}
	expect(t, dir, Options{}, "a/f", nil)
}

func TestRootMayBeASymlink(t *testing.T) {
	dir := plant(t, tree{"true/.ignore": "/sub/x", "true/sub/x": "", "true/sub/y": "text"})
	must(t, os.Symlink("true/sub", dir+"/folder"))
	must(t, os.Symlink("true/sub/y", dir+"/file"))
	for root, want := range map[string]string{"/folder": "/folder/y", "/file": "/file"} {
		f := only(t, dir+root)
		h, err := f.Open()
		must(t, err)
		if text, err := io.ReadAll(h); f.Path != dir+want || string(text) != "text" || err != nil {
			t.Errorf("%s: read %q, %v from %s", root, text, err, f.Path)
		}
		must(t, h.Close())
	}
}

func TestFIFOsAreReported(t *testing.T) {
	dir := plant(t, tree{"z": ""})
	for _, name := range []string{"/pipe", "/.ignore", "/.hidden"} {
		must(t, syscall.Mkfifo(dir+name, 0o644))
	}
	expect(t, dir, Options{}, "z", map[string]error{"pipe": errSpecial, ".ignore": errSpecial})
	expect(t, dir+"/pipe", Options{}, "", map[string]error{"pipe": errSpecial})
}

func TestOpenRefusesASwappedInSymlink(t *testing.T) {
	dir := plant(t, tree{"f": "", ".target": ""})
	f := only(t, dir)
	must(t, os.Remove(f.Path))
	must(t, os.Symlink(".target", f.Path))
	if h, err := f.Open(); err == nil {
		h.Close()
		t.Error("Open followed the symlink")
	}
}

func TestOpenDoesNotWaitOnASwappedInFIFO(t *testing.T) {
	f := only(t, plant(t, tree{"f": ""}))
	must(t, os.Remove(f.Path))
	must(t, syscall.Mkfifo(f.Path, 0o644))
	writer, err := os.OpenFile(f.Path, os.O_RDWR, 0)
	must(t, err)
	defer writer.Close()
	h, err := f.Open()
	if err == nil {
		defer h.Close()
		if _, err := h.Read(make([]byte, 1)); err == nil {
			t.Error("read from an empty FIFO")
		}
		_, err = h.Size()
	}
	if !errors.Is(err, errSpecial) {
		t.Errorf("got %v, want %v", err, errSpecial)
	}
}
