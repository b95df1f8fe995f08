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
func Clean(data []byte) ([]byte, error) {
	if order, ok := utf16Order(data); ok {
		if len(data)%2 != 0 {
			return nil, errors.New("is UTF-16 that is cut short, or mixed with another encoding; save it as UTF-8")
		}
		var err error
		data, err = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
		}
	}
	for mark := []byte("\ufeff"); bytes.HasPrefix(data, mark); { // each tool that saved it may have added one
		data = data[len(mark):]
	}
	data = bytes.TrimSuffix(data, []byte("\x1a")) // the end mark of DOS, which copy still adds
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("holds NUL bytes, so it is not text; save it as UTF-8")
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	n := 0
	for line := range bytes.Lines(data) {
		n++
		if !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d is not valid UTF-8; save the file as UTF-8", n)
		}
	}
	return data, nil
}

// utf16Order recognises UTF-16 by its mark, or else by the zero bytes of two ASCII characters at its start.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	ascii := func(low, high int) bool {
		return len(data) >= 4 && data[low] != 0 && data[low] < utf8.RuneSelf && data[high] == 0
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || ascii(0, 1) && ascii(2, 3) {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, bytes.HasPrefix(data, []byte("\xfe\xff")) || ascii(1, 0) && ascii(3, 2)
}
