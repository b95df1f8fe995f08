package office

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"slices"
)

// maxNesting bounds paragraphs within paragraphs, as in text boxes.
const maxNesting = 8

func readDocument(a *archive, out *output) error {
	body, links, err := a.mainPart("word/document.xml")
	if err != nil {
		return fmt.Errorf("skipped: %w", err)
	}
	var others []string
	for _, l := range links {
		switch l.kind {
		case "header", "footer", "footnotes", "endnotes", "comments":
			others = append(others, l.from(body))
		}
	}
	slices.SortFunc(others, func(x, y string) int { return cmp.Compare(path.Base(x), path.Base(y)) })
	if err := readParagraphs(a, out, body, ""); err != nil {
		return err
	}
	for _, name := range slices.Compact(others) {
		if err := readParagraphs(a, out, name, path.Base(name)); err != nil {
			return err
		}
	}
	return nil
}

// readParagraphs numbers paragraphs as they end, so that numbers rise even
// where one holds another.
func readParagraphs(a *archive, out *output, name, part string) error {
	var (
		open   [1 + maxNesting][]byte // the first takes text outside any paragraph
		depth  int
		number int
		inText bool
	)
	add := func(text []byte) { open[depth] = extend(open[depth], text) }
	err := a.walk(name, visitor{
		start: func(name string, _ xml.StartElement) error {
			switch name {
			case "pPr", "del", "moveFrom", "Fallback": // tab stops, removed text, a second copy
				return errSkipElement
			case "p":
				depth++
				if depth > maxNesting {
					return fmt.Errorf("its paragraphs nest deeper than %d", maxNesting)
				}
				open[depth] = open[depth][:0]
			case "t":
				inText = true
			case "tab", "ptab":
				add([]byte("\t"))
			case "br", "cr":
				add([]byte(" "))
			case "noBreakHyphen":
				add([]byte("-"))
			}
			return nil
		},
		text: func(text []byte) {
			if inText {
				add(text)
			}
		},
		end: func(name string) error {
			inText = false
			if name != "p" {
				return nil
			}
			if depth == 0 {
				return damaged(errors.New("a paragraph ends that never began"))
			}
			if err := out.line(part, number+1, open[depth]); err != nil {
				return err
			}
			number++
			depth--
			return nil
		},
	})
	return out.endPart(part, number, err)
}
