package office

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encrypted files and the formats before 2007 are OLE containers, not archives.
const oleSignature = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

var (
	errUnpackLimit    = fmt.Errorf("the file unpacks to more than %d MiB", maxUnpacked>>20)
	errDirectoryLimit = fmt.Errorf("its list of parts is larger than %d MiB", maxDirectory>>20)
	errTokenLimit     = fmt.Errorf("a tag or text is longer than %d MiB", maxToken>>20)
	errProtected      = errors.New("it is password-protected, or in an older format under a new name")
)

// archive is an open Office file: a zip archive of XML parts.
type archive struct {
	ctx      context.Context
	file     *os.File
	parts    map[string]*zip.File // by lower-case name
	unpacked int
}

func openArchive(ctx context.Context, name string) (*archive, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // opening a FIFO would block
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFile:
		return nil, fmt.Errorf("it is larger than %d MiB", maxFile>>20)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	parts, err := listParts(file, info.Size())
	if err != nil {
		file.Close()
		return nil, err
	}
	return &archive{ctx: ctx, file: file, parts: parts}, nil
}

func listParts(file *os.File, size int64) (map[string]*zip.File, error) {
	var head [len(oleSignature)]byte
	if _, err := file.ReadAt(head[:], 0); err == nil && string(head[:]) == oleSignature {
		return nil, errProtected
	}
	source := &limitedFile{file: file, left: maxDirectory}
	r, err := zip.NewReader(source, size)
	if errors.Is(err, errDirectoryLimit) {
		return nil, err
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no part is written to disk
		return nil, damaged(err)
	}
	// Parts may overlap, and may take any number of bytes to unpack to nothing.
	source.left = 2 * maxFile
	parts := make(map[string]*zip.File, len(r.File))
	for _, f := range r.File {
		if f.Flags&1 != 0 {
			return nil, errProtected
		}
		parts[strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "/"))] = f
	}
	source.listed = true
	return parts, nil
}

// limitedFile bounds what archive/zip reads, and so what it allocates.
type limitedFile struct {
	file   *os.File
	left   int
	listed bool
}

func (r *limitedFile) ReadAt(p []byte, offset int64) (int, error) {
	r.left -= len(p)
	switch {
	case r.left >= 0:
		return r.file.ReadAt(p, offset)
	case r.listed:
		return 0, errUnpackLimit
	}
	return 0, errDirectoryLimit
}

func damaged(err error) error { return fmt.Errorf("it is damaged (%.200s)", err.Error()) }

// visitor receives a part's XML. Names come without their prefixes, which
// differ between writers.
type visitor struct {
	start func(name string, e xml.StartElement) error // may return errSkipElement
	text  func([]byte)
	end   func(name string) error
}

var errSkipElement = errors.New("skip this element and all that it holds")

// walk streams a part through v.
func (a *archive) walk(name string, v visitor) error { return a.walkUpTo(name, math.MaxInt, v) }

func (a *archive) walkUpTo(name string, limit int, v visitor) error {
	f := a.parts[strings.ToLower(name)]
	if f == nil {
		return damaged(fmt.Errorf("%.100q is missing", name))
	}
	if f.UncompressedSize64 > uint64(limit) { // archive/zip holds a part to this size
		return fmt.Errorf("%.100q is larger than %d MiB", name, limit>>20)
	}
	packed, err := f.Open()
	if err != nil {
		return damaged(err)
	}
	defer packed.Close()
	in := &tokenReader{Reader: bufio.NewReader(transform.NewReader(unpackCounter{a, packed}, unicode.BOMOverride(transform.Nop)))}
	d := xml.NewDecoder(in)
	// A part is UTF-8 or UTF-16, and the byte order mark has settled which.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for depth, skipFrom := 0, 0; ; {
		in.length = 0
		token, err := d.RawToken()
		switch {
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case errors.Is(err, errUnpackLimit) || errors.Is(err, errTokenLimit):
			return err
		case err != nil:
			return damaged(err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			if depth > maxDepth {
				return fmt.Errorf("its XML nests deeper than %d", maxDepth)
			}
			if skipFrom == 0 {
				if err = v.start(t.Name.Local, t); errors.Is(err, errSkipElement) {
					skipFrom = depth
					err = nil
				}
			}
		case xml.CharData:
			if skipFrom == 0 && v.text != nil {
				v.text(t)
			}
		case xml.EndElement:
			switch {
			case depth == 0:
				return damaged(errors.New("an element ends that never began"))
			case skipFrom == depth:
				skipFrom = 0
			case skipFrom == 0 && v.end != nil:
				err = v.end(t.Name.Local)
			}
			depth--
		}
		if err != nil {
			return err
		}
	}
}

// unpackCounter counts unpacked bytes against the archive's limit, and watches its context.
type unpackCounter struct {
	archive *archive
	part    io.Reader
}

func (m unpackCounter) Read(p []byte) (int, error) {
	if err := m.archive.ctx.Err(); err != nil {
		return 0, err
	}
	if m.archive.unpacked > maxUnpacked {
		return 0, errUnpackLimit
	}
	n, err := m.part.Read(p)
	m.archive.unpacked += n
	return n, err
}

// tokenReader bounds a token, which encoding/xml gathers whole, byte by byte.
type tokenReader struct {
	*bufio.Reader
	length int
}

func (r *tokenReader) ReadByte() (byte, error) {
	r.length++
	if r.length > maxToken {
		return 0, errTokenLimit
	}
	return r.Reader.ReadByte()
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
