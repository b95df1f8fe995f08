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

	"golang.org/x/text/encoding"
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
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, MaxSize>>20)
	}
	if data, err = Clean(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Clean returns data as UTF-8 with LF line ends and no byte order mark.
// UTF-16 is recognised by its mark.
func Clean(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("holds NUL bytes, so it is not text; save it as UTF-8")
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	n := 0
	for line := range bytes.Lines(data) {
		if n++; !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d is not valid UTF-8; save the file as UTF-8", n)
		}
	}
	return data, nil
}
