package script

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on one write.
const (
	maxWriteFiles = 10_000
	maxWriteBytes = 256 << 20
)

func encodings() map[string]encoding.Encoding {
	return map[string]encoding.Encoding{
		"latin-1":  charmap.ISO8859_1,
		"utf-16be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"utf-16le": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	}
}

func writeCommand() *command {
	charset := oneOf("-encoding", slices.Sorted(maps.Keys(encodings()))...)
	charset.optional = true
	return &command{
		name: "write", offline: true,
		params: []param{charset, optional("-repeat", count), optional("-zip", toggle), arg("PATH", plain), arg("JQ", program)},
		doc: "Make files from the output of JQ. A string becomes the file PATH. An object of relative names and strings becomes files in the folder PATH, " +
			"or with `-zip` the members of the archive PATH. Text is UTF-8 unless `-encoding` is `latin-1`, `utf-16le` or `utf-16be`, " +
			"and `-repeat` writes it N times over. The limits are 10,000 files and 256 MiB.",
		run: func(s *state, in invocation) error {
			value, err := s.eval(in.get("JQ"))
			if err != nil {
				return err
			}
			if err := write(s.ts.MkAbs(filepath.FromSlash(in.get("PATH"))), value, in); err != nil {
				return fmt.Errorf("write %s: %w", in.get("PATH"), err)
			}
			return nil
		},
	}
}

func write(path string, value any, in invocation) error {
	files, err := textFiles(value, in.has("-zip"))
	if err != nil {
		return err
	}
	times := 1
	if in.has("-repeat") {
		times, err = strconv.Atoi(in.get("-repeat"))
		if err != nil {
			return err
		}
	}
	if err := encodeFiles(files, in.get("-encoding"), times); err != nil {
		return err
	}
	if in.has("-zip") {
		archive, err := zipFiles(files)
		if err != nil {
			return err
		}
		return writeFile(path, archive)
	}
	for _, f := range files {
		if err := writeFile(filepath.Join(path, filepath.FromSlash(f.Name)), f.Data); err != nil {
			return err
		}
	}
	return nil
}

// textFiles returns the files that a value describes, in order. A string is one file without a name.
func textFiles(value any, zipped bool) ([]txtar.File, error) {
	if text, isString := value.(string); isString && !zipped {
		return []txtar.File{{Data: []byte(text)}}, nil
	}
	object, isObject := value.(map[string]any)
	if !isObject {
		return nil, fmt.Errorf("JQ gave %s; want an object of names and strings or, without -zip, a string", jsonval.Show(value))
	}
	if len(object) > maxWriteFiles {
		return nil, fmt.Errorf("%d files; the limit is %d", len(object), maxWriteFiles)
	}
	var files []txtar.File
	for _, name := range slices.Sorted(maps.Keys(object)) {
		text, isString := object[name].(string)
		if !isString {
			return nil, fmt.Errorf("%q holds %s; want a string", name, jsonval.Show(object[name]))
		}
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%q is not a name inside the folder or archive", name)
		}
		files = append(files, txtar.File{Name: name, Data: []byte(text)})
	}
	return files, nil
}

// encodeFiles replaces each file's text with its bytes in the charset, repeated.
func encodeFiles(files []txtar.File, charset string, times int) (err error) {
	room, target := maxWriteBytes, encodings()[charset]
	for i, f := range files {
		if target != nil {
			f.Data, err = target.NewEncoder().Bytes(f.Data)
			if err != nil {
				return fmt.Errorf("the text cannot be written as %s: %w", charset, err)
			}
		}
		if len(f.Data) > room/times {
			return fmt.Errorf("more than the limit of %d MiB", maxWriteBytes>>20)
		}
		room -= len(f.Data) * times
		files[i].Data = bytes.Repeat(f.Data, times)
	}
	return nil
}

func zipFiles(files []txtar.File) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		member, err := archive.Create(f.Name)
		if err == nil {
			_, err = member.Write(f.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
