// Package parse finds the declarations in a source file.
package parse

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Kind is what a declaration declares.
type Kind string

// The kinds, as search_symbols names them.
const (
	Function  Kind = "function"
	Class     Kind = "class"
	Interface Kind = "interface"
	Method    Kind = "method"
	Variable  Kind = "variable"
	Type      Kind = "type"
)

// Version changes whenever a file may yield other symbols than before, so that indexes are rebuilt.
const Version = 2

// A Symbol is a declaration outside any function body.
type Symbol struct {
	// Name is Owner.method for a method.
	Name string
	Kind Kind
	// Signature is the declaration without its body, on one line.
	Signature string
	// StartLine and EndLine count from 1, and are inclusive.
	StartLine, EndLine int
	// Exported says that code outside the file, package or class may use it.
	Exported bool
	// Test marks test code that the file's path does not give away, such as Rust's #[cfg(test)].
	Test bool
	// Prototype marks a declaration of C or C++ whose definition is elsewhere.
	Prototype bool
}

// A Parser serves one goroutine. Its zero value is ready.
type Parser struct {
	golang goParser
	trees  treeParser
}

// Parse returns the symbols of the file called name, in order of position. A file with
// syntax errors yields what can be read. An error means that the file was given up on.
func (p *Parser) Parse(name string, source []byte) ([]Symbol, error) {
	language, supported := Language(name)
	if language == "" {
		return nil, fmt.Errorf("%s is in no known language", name)
	}
	if !supported {
		return nil, fmt.Errorf("%s: parsing %s needs a build with cgo", name, language)
	}
	source, err := decode(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if language == langGo {
		symbols := p.golang.parse(source)
		addGoSignatures(symbols, source)
		return symbols, nil
	}
	symbols, err := p.trees.parse(language, source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return cmp.Compare(a.StartLine, b.StartLine) })
	return symbols, nil
}

// Close frees what the parser holds.
func (p *Parser) Close() { p.trees.close() }

// decode returns source as UTF-8 with LF line ends. Unlike textfile.Clean it accepts any
// bytes, since a comment in Latin-1 must not hide a file's declarations.
func decode(source []byte) ([]byte, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(source) {
		source = bytes.ToValidUTF8(source, []byte("_"))
	}
	if bytes.IndexByte(source, 0) >= 0 {
		source = bytes.ReplaceAll(source, []byte{0}, []byte(" "))
	}
	if bytes.IndexByte(source, '\r') < 0 {
		return source, nil
	}
	if bytes.IndexByte(source, '\n') < 0 {
		return bytes.ReplaceAll(source, []byte("\r"), []byte("\n")), nil
	}
	return bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")), nil
}
