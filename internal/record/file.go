package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const (
	pageSize = 4096 // a write within one page is whole or absent after a kill
	// Up to this size, a write that spans pages replaces the file instead. Beyond it that would cost too much.
	maxReplaced = 256 << 10
)

// file is a scenario on disk, as blocks of lines of which usually only the last few change.
type file struct {
	dir, name string
	blocks    []string
	starts    []int // of each block, as last saved
	saved     []byte
	dirty     int // the first block that may have changed since
}

func (f *file) path() string { return filepath.Join(f.dir, f.name+".txtar") }

func (f *file) golden(name string) string {
	return filepath.Join(f.dir, "golden", f.name, name+".json")
}

func (f *file) add() int {
	f.blocks = append(f.blocks, "")
	return len(f.blocks) - 1
}

func (f *file) set(block int, text string) {
	if f.blocks[block] != text {
		f.blocks[block] = text
		f.dirty = min(f.dirty, block)
	}
}

// reserveName takes the first file name that is free. Only one process can create the folder for its
// goldens, so proxies that start together get different names.
func (f *file) reserveName(stem string) error {
	if err := os.MkdirAll(filepath.Join(f.dir, "golden"), 0o777); err != nil {
		return err
	}
	for n := 1; ; n++ {
		f.name = fmt.Sprintf("%s-%03d", stem, n)
		if _, err := os.Lstat(f.path()); err == nil {
			continue
		}
		if err := os.Mkdir(filepath.Dir(f.golden("any")), 0o777); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

func (f *file) save() error {
	at := len(f.saved)
	size := len(f.saved)
	if f.dirty < len(f.starts) {
		at = f.starts[f.dirty]
	}
	old := slices.Clone(f.saved[at:])
	f.starts = f.starts[:f.dirty]
	f.saved = f.saved[:at]
	for _, block := range f.blocks[f.dirty:] {
		f.starts = append(f.starts, len(f.saved))
		f.saved = append(f.saved, block...)
	}
	f.dirty = len(f.blocks)
	// Blank lines cover what is left of a longer text until it is cut off.
	tail := string(f.saved[at:]) + strings.Repeat("\n", max(0, size-len(f.saved)))
	if size == 0 || size < maxReplaced && at/pageSize != (at+len(tail))/pageSize {
		return textfile.Write(f.path(), f.saved)
	}
	out, err := os.OpenFile(f.path(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = out.WriteAt([]byte(tail), int64(at))
	if err == nil {
		size = len(f.saved)
	} else {
		_, _ = out.WriteAt(old, int64(at)) // the first error says what is wrong
	}
	return errors.Join(err, out.Truncate(int64(size)), out.Close())
}
