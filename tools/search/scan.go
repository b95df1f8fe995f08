package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
	"github.com/mcpconform/mcpconform/tools/search/internal/match"
	"github.com/mcpconform/mcpconform/tools/search/internal/office"
)

// flushEvery is how many chunks of a large file may be read while rows wait.
const flushEvery = 16

// scanner turns files into match and context rows, on one goroutine.
type scanner struct {
	matcher *match.Matcher
	context int
	opener  walk.Opener
	chunks  chunker
	out     packer
	emit    func(piece)
	found   []match.Line
	scratch []byte

	// The state within a file.
	path    string
	matched bool
	binary  bool     // none of it was searched
	line    int      // the number of the first line not yet passed
	after   int      // lines of context that the last match is still owed
	before  [][]byte // unreported lines that directly precede line, from earlier chunks
}

func newScanner(p *plan) *scanner {
	return &scanner{
		matcher: p.lines.NewMatcher(),
		context: max(p.contextLines, 0),
		chunks:  chunker{maxLine: maxLineBytes, usual: make([]byte, chunkBytes)},
	}
}

// scan returns an error that says what part of the file was not searched.
func (s *scanner) scan(ctx context.Context, f *walk.File) error {
	s.binary = false
	if format := office.Kind(f.Name); format != office.None {
		return s.scanOffice(ctx, f.Path, format)
	}
	in, err := s.opener.Open(f)
	if err != nil {
		return err
	}
	defer in.Close()
	s.chunks.binary = f.Named
	return s.scanText(ctx, f.Path, in)
}

func (s *scanner) scanOffice(ctx context.Context, path string, format office.Format) error {
	if format == office.Unsupported {
		return errors.New("this Office format is not supported; save the file as .xlsx or .docx")
	}
	file := validText(path)
	return office.Read(ctx, path, func(l office.Line) bool {
		s.found = s.matcher.Lines(ctx, l.Text, s.found[:0])
		if len(s.found) > 0 {
			if at := (place{file, validText(l.Part), format == office.Excel}); at != s.out.at {
				s.out.moveTo(at)
			}
			s.add(kindMatch, l.Number, l.Text, s.found[0].At)
		}
		return ctx.Err() == nil
	})
}

func (s *scanner) scanText(ctx context.Context, path string, in io.Reader) error {
	s.path = path
	s.matched = false
	s.line = 1
	s.after = 0
	s.before = s.before[:0]
	err := s.chunks.open(in)
	for n := 1; err == nil; n++ {
		var text []byte
		text, err = s.chunks.next(ctx)
		switch {
		case errors.Is(err, errLongLine):
			s.emit(piece{s.out.take(), path, fmt.Errorf("line %d was skipped: it is longer than %d bytes", s.line, s.chunks.maxLine)})
			s.line++
			s.after = max(s.after-1, 0)
			s.before = s.before[:0]
			err = nil
		case err == nil:
			s.scanChunk(ctx, text)
			if s.chunks.eof {
				return nil
			}
			if n%flushEvery == 0 {
				s.flush()
			}
		}
	}
	switch {
	case !errors.Is(err, errBinary):
		return err
	case s.line == 1:
		s.binary = true // nobody expects rows of such a file, so this is no warning
		return nil
	}
	return fmt.Errorf("not searched from line %d on: binary data follows", s.line)
}

func (s *scanner) scanChunk(ctx context.Context, text []byte) {
	s.found = s.matcher.Lines(ctx, text, s.found[:0])
	passed := 0
	for _, m := range s.found {
		if !s.matched {
			s.matched = true
			s.out.moveTo(place{file: validText(s.path)})
		}
		near, count := s.pass(text[passed:m.Start])
		for i, line := range s.before {
			s.add(kindContext, s.line-count-len(s.before)+i, line, -1)
		}
		for s.before = s.before[:0]; count > 0; count-- {
			var line []byte
			line, near = cutLine(near)
			s.add(kindContext, s.line-count, line, 0)
		}
		s.add(kindMatch, s.line, text[m.Start:m.End], m.At-m.Start)
		_, rest := cutLine(text[m.End:])
		passed = len(text) - len(rest)
		s.line++
		s.after = s.context
	}
	if s.chunks.eof {
		s.addContextAfter(text[passed:]) // and no need to count what follows
		return
	}
	for near, _ := s.pass(text[passed:]); len(near) > 0; {
		var line []byte
		line, near = cutLine(near)
		s.before = append(s.before, appendExcerpt(nil, line, 0))
	}
}

// pass moves over lines that do not match. It returns those at their end that
// would be context for a match after them, and keeps in s.before only such lines.
func (s *scanner) pass(gap []byte) (near []byte, count int) {
	gap = s.addContextAfter(gap)
	s.line += bytes.Count(gap, []byte{'\n'})
	start := len(gap)
	for ; count < s.context && start > 0; count++ {
		start = bytes.LastIndexByte(gap[:start-1], '\n') + 1
	}
	if extra := len(s.before) + count - s.context; extra > 0 {
		s.before = slices.Delete(s.before, 0, extra)
	}
	return gap[start:], count
}

// addContextAfter reports the lines that follow a match, and returns the rest of gap.
func (s *scanner) addContextAfter(gap []byte) []byte {
	for ; s.after > 0 && len(gap) > 0; s.after-- {
		var line []byte
		line, gap = cutLine(gap)
		s.add(kindContext, s.line, line, 0)
		s.line++
	}
	return gap
}

// add makes a row of the part of line around at, or if at is negative, of an excerpt.
func (s *scanner) add(k kind, number int, line []byte, at int) {
	if at >= 0 {
		s.scratch = appendExcerpt(s.scratch[:0], line, at)
		line = s.scratch
	}
	s.out.add(k, number, line)
	if s.out.full() {
		s.flush()
	}
}

func (s *scanner) flush() {
	if s.out.rows > 0 {
		s.emit(piece{block: s.out.take()})
	}
}

func cutLine(text []byte) (line, rest []byte) {
	i := bytes.IndexByte(text, '\n')
	if i < 0 {
		return text, nil
	}
	return bytes.TrimSuffix(text[:i], []byte{'\r'}), text[i+1:]
}
