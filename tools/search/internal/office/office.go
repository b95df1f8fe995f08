// Package office reads the text of Excel and Word files as lines.
//
// It streams the XML out of the archive, writes nothing to disk, and holds only
// one line and a workbook's shared strings and formats in memory.
package office

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// The limits for one file. Time is in proportion to maxUnpacked and maxText.
const (
	maxFile      = 512 << 20 // bytes on disk
	maxDirectory = 2 << 20   // bytes of the archive's list of parts
	maxUnpacked  = 256 << 20 // bytes of XML, over all the parts that are read
	maxText      = 256 << 20 // bytes of lines; a shared string counts at each use
	maxShared    = 32 << 20  // bytes of shared strings and their index
	maxIndex     = 8 << 20   // bytes of a part that lists sheets or other parts
	maxToken     = 2 << 20   // bytes of one XML tag or stretch of text
	maxLine      = 1 << 20   // bytes of a row or paragraph; the rest is cut
	maxDepth     = 256       // nested XML elements
	maxStyles    = 1 << 16   // cell styles
	maxFormats   = 1 << 10   // number formats; further ones show as General
)

// Format is a kind of Office file.
type Format int

// The formats.
const (
	None        Format = iota // not an Office file
	Excel                     // .xlsx, .xlsm
	Word                      // .docx
	Unsupported               // .xls, .xlsb, .doc
)

// Kind tells a file's format from its name's extension, in either case.
func Kind(name string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".xlsx", ".xlsm":
		return Excel
	case ".docx":
		return Word
	case ".xls", ".xlsb", ".doc":
		return Unsupported
	}
	return None
}

// Line is a row of a sheet or a paragraph of a document.
type Line struct {
	Part   string // the sheet's name; in Word, "" for the body, else a name like header1.xml
	Number int    // of the row or paragraph within Part, from 1
	Text   []byte // UTF-8 without line breaks, never empty; valid until emit returns
}

var errStopped = errors.New("the caller wants no more lines")

// Read calls emit with each line of the file, in order, until it returns false.
//
// If ctx ends, Read returns its error. Any other error says what was skipped and
// why, and leaves naming the file to the caller; lines already emitted stand.
func Read(ctx context.Context, path string, emit func(Line) bool) error {
	var read func(*archive, *output) error
	switch Kind(path) {
	case Excel:
		read = readWorkbook
	case Word:
		read = readDocument
	default:
		return fmt.Errorf("skipped: the %s format is unsupported; save it as .xlsx or .docx", filepath.Ext(path))
	}
	a, err := openArchive(ctx, path)
	if err != nil {
		return fmt.Errorf("skipped: %w", err)
	}
	defer a.file.Close()
	out := &output{ctx: ctx, emit: emit}
	err = read(a, out)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil || errors.Is(err, errStopped):
		return out.skipped
	case out.skipped != nil:
		return fmt.Errorf("%w; %w", out.skipped, err)
	}
	return err
}

// output hands lines to the caller and remembers what was left out.
type output struct {
	ctx     context.Context
	emit    func(Line) bool
	bytes   int
	skips   int
	skipped error
}

var errTextLimit = fmt.Errorf("the file holds more than %d MiB of text", maxText>>20)

func (o *output) line(part string, number int, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	o.bytes += len(text)
	if o.bytes > maxText {
		return errTextLimit
	}
	if len(text) > maxLine {
		text = cut(text, maxLine)
		o.skip(fmt.Errorf("skipped the end of line %d of %s: it is longer than %d MiB", number, label(part), maxLine>>20))
	}
	for i, c := range text {
		if c == '\n' || c == '\r' {
			text[i] = ' '
		}
	}
	if err := o.ctx.Err(); err != nil {
		return err
	}
	if !o.emit(Line{Part: part, Number: number, Text: text}) {
		return errStopped
	}
	return nil
}

// skip notes a loss that does not end the reading.
func (o *output) skip(err error) {
	const named = 3
	o.skips++
	switch {
	case o.skips == 1:
		o.skipped = err
	case o.skips <= named:
		o.skipped = fmt.Errorf("%w; %w", o.skipped, err)
	case o.skips == named+1:
		o.skipped = fmt.Errorf("%w; and more", o.skipped)
	}
}

// endPart takes the outcome of reading a part up to line last. Damage costs only
// the rest of that part; it returns an error if the whole reading must end.
func (o *output) endPart(part string, last int, err error) error {
	if err == nil || errors.Is(err, errStopped) || o.ctx.Err() != nil {
		return err
	}
	where := label(part)
	if last > 0 {
		where += fmt.Sprintf(" after line %d", last)
	}
	if errors.Is(err, errUnpackLimit) || errors.Is(err, errTextLimit) {
		return fmt.Errorf("skipped %s and all that follows: %w", where, err)
	}
	o.skip(fmt.Errorf("skipped %s: %w", where, err))
	return nil
}

func label(part string) string {
	if part == "" {
		return "the body"
	}
	return fmt.Sprintf("%.100q", part)
}

// extend appends text to a line, but only until the line is seen to be too long.
func extend(line, text []byte) []byte {
	return append(line, text[:min(len(text), max(0, maxLine+1-len(line)))]...)
}

// cut shortens text, which is longer than n bytes, without splitting a character.
func cut(text []byte, n int) []byte {
	for n > 0 && text[n]&0xC0 == 0x80 {
		n--
	}
	return text[:n]
}
