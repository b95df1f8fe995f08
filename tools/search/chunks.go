package search

import (
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	chunkBytes   = 64 << 10 // as in ripgrep, so that the same files count as binary
	maxLineBytes = 16 << 20
)

var (
	errBinary   = errors.New("binary data")
	errLongLine = errors.New("a line is too long")
)

// chunker reads a file as runs of whole lines in UTF-8.
type chunker struct {
	maxLine int
	binary  bool   // read on past a NUL
	usual   []byte // the buffer, unless a long line needs a larger one

	in         io.Reader
	buf        []byte
	start, end int // of what is read but not returned
	eof        bool
	skipping   bool // the rest of a line that is too long
}

// open starts on a file, and acts on its byte order mark.
func (c *chunker) open(in io.Reader) error {
	*c = chunker{maxLine: c.maxLine, binary: c.binary, usual: c.usual, buf: c.usual, in: in}
	if err := c.read(); err != nil {
		return err
	}
	// Every mark starts with a byte of 0xEF or more. The decoder would only copy any
	// other file, 4 KiB at a time, so those are read directly.
	if c.end > 0 && c.buf[0] >= 0xef {
		whole := io.MultiReader(bytes.NewReader(bytes.Clone(c.buf[:c.end])), in)
		c.in = transform.NewReader(whole, unicode.BOMOverride(transform.Nop))
		c.end = 0
		c.eof = false
		if err := c.read(); err != nil {
			return err
		}
	}
	return c.checkFrom(0)
}

// read adds a chunk to the buffer. It reads on after a short read, which on some
// file systems is not the end.
func (c *chunker) read() error {
	for stop := min(len(c.buf), c.end+len(c.usual)); c.end < stop && !c.eof; {
		n, err := c.in.Read(c.buf[c.end:stop])
		c.end += n
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		c.eof = err != nil
	}
	return nil
}

func (c *chunker) checkFrom(i int) error {
	if !c.binary && bytes.IndexByte(c.buf[i:c.end], 0) >= 0 {
		return errBinary
	}
	return nil
}

// next returns lines that are valid until the next call; they are the last if
// c.eof is set. After errLongLine, which stands for one line, it can go on.
func (c *chunker) next(ctx context.Context) ([]byte, error) {
	for seen := c.start; ; {
		if c.skipping {
			if i := bytes.IndexByte(c.buf[c.start:c.end], '\n'); i >= 0 {
				c.start += i + 1
				c.skipping = false
			} else {
				c.start = c.end
			}
			seen = c.start
		}
		if c.eof {
			return c.buf[c.start:c.end], nil
		}
		// IndexByte first: it is much the faster over a long line.
		if fresh := c.buf[seen:c.end]; bytes.IndexByte(fresh, '\n') >= 0 {
			lines := c.buf[c.start : seen+bytes.LastIndexByte(fresh, '\n')+1]
			c.start += len(lines)
			return lines, nil
		}
		if c.end-c.start >= c.maxLine {
			c.start = c.end
			c.skipping = true
			return nil, errLongLine
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if c.start > 0 {
			c.end = copy(c.buf, c.buf[c.start:c.end])
			c.start = 0
		}
		seen = c.end
		if c.end == len(c.buf) {
			c.buf = append(make([]byte, 0, min(4*c.end, c.maxLine)), c.buf...)
			c.buf = c.buf[:cap(c.buf)]
		}
		if err := c.read(); err != nil {
			return nil, err
		}
		if err := c.checkFrom(seen); err != nil {
			return nil, err
		}
	}
}
