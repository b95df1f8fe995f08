package search

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"
)

const (
	sniffBytes   = 64 << 10 // how far ahead a NUL marks a file as binary
	maxLineBytes = 16 << 20
	maxRowBytes  = 500 // of a line, in a row
	leadBytes    = 100 // kept before the match when a line is cut
)

// scanner turns the lines of files into match and context rows.
type scanner struct {
	matcher lineMatcher
	context int
	binary  bool // search binary files too
	reader  *bufio.Reader
	buffer  []byte
}

func newScanner(m lineMatcher, contextLines int, binary bool) *scanner {
	return &scanner{
		matcher: m,
		context: max(contextLines, 0),
		binary:  binary,
		reader:  bufio.NewReaderSize(nil, sniffBytes),
		buffer:  make([]byte, sniffBytes),
	}
}

func (s *scanner) scan(ctx context.Context, f file, add func(...row) error) error {
	in, err := f.open()
	if err != nil {
		return err
	}
	defer in.Close()
	s.reader.Reset(in)
	head, err := s.reader.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err := unsupported(f.rel, head); err != nil {
		return err
	}
	if !s.binary && bytes.IndexByte(head, 0) >= 0 {
		return nil
	}
	if bom := "\uFEFF"; bytes.HasPrefix(head, []byte(bom)) {
		_, _ = s.reader.Discard(len(bom)) // already buffered
	}
	return s.scanLines(ctx, validText(f.path), add)
}

func (s *scanner) scanLines(ctx context.Context, name string, add func(...row) error) error {
	lines := bufio.NewScanner(s.reader)
	lines.Buffer(s.buffer, maxLineBytes)
	var before []row // context for a match yet to come
	var after, number int
	for lines.Scan() {
		if err := ctx.Err(); err != nil {
			return err
		}
		number++
		line := lines.Bytes()
		if !s.binary && bytes.IndexByte(line, 0) >= 0 {
			return fmt.Errorf("binary data on line %d", number)
		}
		at := s.matcher.find(line)
		if at < 0 && s.context == 0 {
			continue
		}
		r := row{File: name, Line: number, Text: new(excerpt(line, at)), Kind: kindContext}
		var err error
		switch {
		case at >= 0:
			r.Kind = kindMatch
			err = add(append(before, r)...)
			before, after = before[:0], s.context
		case after > 0:
			after--
			err = add(r)
		default:
			before = append(before[max(len(before)+1-s.context, 0):], r)
		}
		if err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB", number+1, maxLineBytes>>20)
	}
	return lines.Err()
}

// unsupported names the formats that hold text which the scanner cannot read,
// so that they are not passed over in silence like other binary files.
func unsupported(name string, head []byte) error {
	switch ext := strings.ToLower(path.Ext(name)); ext {
	case ".docx", ".xlsx", ".xlsm", ".xlsb", ".xls":
		return fmt.Errorf("%s files are not supported", ext)
	}
	if bytes.HasPrefix(head, []byte{0xFF, 0xFE}) || bytes.HasPrefix(head, []byte{0xFE, 0xFF}) {
		return errors.New("UTF-16 is not supported")
	}
	return nil
}

// excerpt returns a line, or the part of a long one around an offset, cut between characters.
func excerpt(line []byte, at int) string {
	if len(line) <= maxRowBytes {
		return validText(string(line))
	}
	boundary := func(i int) int {
		for n := 1; n < utf8.UTFMax && i > 0 && i < len(line) && !utf8.RuneStart(line[i]); n++ {
			i--
		}
		return i
	}
	start := min(max(at-leadBytes, 0), len(line)-maxRowBytes)
	start, end := boundary(start), boundary(start+maxRowBytes)
	text := validText(string(line[start:end]))
	if start > 0 {
		text = "..." + text
	}
	if end < len(line) {
		text += "..."
	}
	return text
}

// validText writes bytes that are not UTF-8 as \xNN, where JSON would lose them.
func validText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, `\x%02x`, s[0])
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}
