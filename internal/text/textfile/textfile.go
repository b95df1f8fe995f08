// Package textfile reads the files that users write by hand, however their
// editor or shell saved them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that Read accepts.
const MaxSize = 64 << 20

// Read returns the cleaned text of a file.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a directory; want a file", path)
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, MaxSize>>20)
	}
	data, err = Clean(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Clean returns data as UTF-8 with LF line ends and no byte order mark.
// The data is UTF-8, or UTF-16 that starts with a byte order mark.
func Clean(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// The decoder does not fail on a byte that is left over: it puts U+FFFD in its place.
	replacement := []byte("\ufffd")
	if len(data)%2 != 0 && bytes.HasSuffix(text, replacement) && !bytes.HasSuffix(data, replacement) {
		return nil, errors.New("is UTF-16 that is cut short, or mixed with another encoding; save it as UTF-8")
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("holds NUL bytes, so it is UTF-16 without a byte order mark, or is not text; save it as UTF-8")
	}
	text = bytes.TrimLeft(text, "\ufeff")         // each tool that saved the file may have added a mark
	text = bytes.TrimSuffix(text, []byte("\x1a")) // the end mark of DOS, which copy still adds
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d is not valid UTF-8; save the file as UTF-8", number)
		}
	}
	return text, nil
}
