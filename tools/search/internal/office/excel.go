package office

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// workbook is what the sheets of a file have in common.
type workbook struct {
	sheets   []sheet
	date1904 bool
	shared   []byte         // the shared strings, end to end
	ends     []uint32       // where each of them ends
	styles   []numberFormat // by a cell's style number
}

type sheet struct{ name, link string }

func readWorkbook(a *archive, out *output) error {
	var w workbook
	main, links, err := a.mainPart("xl/workbook.xml")
	if err == nil {
		err = w.readSheetList(a, main)
	}
	byID := map[string]link{}
	for _, l := range links {
		byID[l.id] = l
		switch {
		case err != nil:
		case l.kind == "sharedStrings" && w.ends == nil:
			err = w.readShared(a, l.from(main))
		case l.kind == "styles" && w.styles == nil:
			if err := w.readStyles(a, l.from(main)); err != nil {
				out.skip(fmt.Errorf("skipped the formats of numbers and dates: %w", err))
			}
		}
	}
	if err != nil {
		return fmt.Errorf("skipped: %w", err)
	}
	for _, s := range w.sheets {
		last := 0
		err := damaged(errors.New("the sheet is missing"))
		if l, ok := byID[s.link]; ok {
			delete(byID, s.link)
			last, err = w.readRows(a, out, l.from(main), s.name)
		}
		if err := out.endPart(s.name, last, err); err != nil {
			return err
		}
	}
	return nil
}

func (w *workbook) readSheetList(a *archive, part string) error {
	err := a.walkUpTo(part, maxIndex, visitor{start: func(name string, e xml.StartElement) error {
		switch name {
		case "workbookPr":
			if value, err := strconv.ParseBool(attribute(e, "date1904")); err == nil {
				w.date1904 = value
			}
		case "sheet":
			// Excel allows 31 characters, and the caller repeats the name for each row.
			if s := (sheet{fmt.Sprintf("%.255s", attribute(e, "name")), attribute(e, "id")}); s.link != "" {
				w.sheets = append(w.sheets, s)
			}
		}
		return nil
	}})
	if err == nil && len(w.sheets) == 0 {
		return damaged(errors.New("it lists no sheet"))
	}
	return err
}

func (w *workbook) readShared(a *archive, part string) error {
	var item []byte
	inText := false
	return a.walk(part, visitor{
		start: func(name string, _ xml.StartElement) error {
			if name == "rPh" { // a pronunciation guide
				return errSkipElement
			}
			inText = name == "t"
			return nil
		},
		text: func(text []byte) {
			if inText {
				item = extend(item, text)
			}
		},
		end: func(name string) error {
			inText = false
			if name != "si" {
				return nil
			}
			if len(w.shared)+len(item)+4*len(w.ends) > maxShared {
				return fmt.Errorf("its shared strings take more than %d MiB", maxShared>>20)
			}
			w.shared = append(w.shared, unescape(item)...)
			w.ends = append(w.ends, uint32(len(w.shared)))
			item = item[:0]
			return nil
		},
	})
}

func (w *workbook) readStyles(a *archive, part string) error {
	formats := map[string]numberFormat{}
	return a.walk(part, visitor{start: func(name string, e xml.StartElement) error {
		id := attribute(e, "numFmtId")
		switch {
		case name == "cellStyleXfs" || name == "dxfs": // these hold xf and numFmt too
			return errSkipElement
		case name == "numFmt" && len(formats) < maxFormats && len(id) < 10:
			formats[id] = parseFormat(attribute(e, "formatCode"))
		case name == "xf" && len(w.styles) == maxStyles:
			return fmt.Errorf("it has more than %d styles", maxStyles)
		case name == "xf":
			if code := builtinFormat(id); code != "" && formats[id] == nil {
				formats[id] = parseFormat(code)
			}
			w.styles = append(w.styles, formats[id])
		}
		return nil
	}})
}

// readRows emits a sheet's rows and returns the number of the last.
func (w *workbook) readRows(a *archive, out *output, part, sheet string) (last int, err error) {
	var (
		row, value  []byte
		kind, style string
		number      int
		inValue     bool
	)
	err = a.walk(part, visitor{
		start: func(name string, e xml.StartElement) error {
			inValue = name == "v" || name == "t"
			switch name {
			case "rPh", "extLst":
				return errSkipElement
			case "row":
				given, _ := strconv.ParseInt(attribute(e, "r"), 10, 32) // it is optional
				row = row[:0]
				number = max(int(given), last+1)
			case "c":
				value = value[:0]
				kind = attribute(e, "t")
				style = attribute(e, "s")
			}
			return nil
		},
		text: func(text []byte) {
			if inValue {
				value = extend(value, text)
			}
		},
		end: func(name string) error {
			inValue = false
			switch {
			case name == "c" && len(value) > 0:
				text, err := w.display(kind, style, value)
				if len(row) > 0 && len(text) > 0 {
					row = extend(row, []byte(" "))
				}
				row = extend(row, text)
				value = value[:0]
				return err
			case name == "row":
				if err := out.line(sheet, number, row); err != nil {
					return err
				}
				row = row[:0]
				last = number
			}
			return nil
		},
	})
	return last, err
}

// display returns what a cell shows.
func (w *workbook) display(kind, style string, value []byte) ([]byte, error) {
	switch kind {
	case "s":
		i, err := strconv.Atoi(string(bytes.TrimSpace(value)))
		if err != nil || i < 0 || i >= len(w.ends) {
			return nil, damaged(fmt.Errorf("shared string %.20q is missing", value))
		}
		if i == 0 {
			return w.shared[:w.ends[0]], nil
		}
		return w.shared[w.ends[i-1]:w.ends[i]], nil
	case "b":
		if truth, _ := strconv.ParseBool(string(value)); truth {
			return []byte("TRUE"), nil
		}
		return []byte("FALSE"), nil
	case "", "n":
		if x, err := strconv.ParseFloat(string(value), 64); err == nil {
			var format numberFormat
			if i, _ := strconv.Atoi(style); i >= 0 && i < len(w.styles) {
				format = w.styles[i]
			}
			return format.apply(x, w.date1904), nil
		}
	}
	return unescape(value), nil
}

// unescape decodes, in place, the form _x000D_ that stands for a character.
func unescape(text []byte) []byte {
	const size = len("_x000D_")
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	out := text[:0]
	for len(text) > 0 {
		if len(text) >= size && text[0] == '_' && text[1] == 'x' && text[size-1] == '_' {
			if r, err := strconv.ParseUint(string(text[2:size-1]), 16, 16); err == nil {
				out = utf8.AppendRune(out, rune(r))
				text = text[size:]
				continue
			}
		}
		out = append(out, text[0])
		text = text[1:]
	}
	return out
}
