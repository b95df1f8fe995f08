package office

import (
	"encoding/xml"
	"path"
	"strings"
)

// link is a relationship from one part to another.
type link struct {
	id     string
	kind   string // the last word of its type, which strict and transitional files share
	target string
}

// links returns a part's relationships, or the archive's own for "".
func (a *archive) links(part string) ([]link, error) {
	dir, base := path.Split(part)
	name := dir + "_rels/" + base + ".rels"
	if a.parts[strings.ToLower(name)] == nil {
		return nil, nil
	}
	var links []link
	err := a.walkUpTo(name, maxIndex, visitor{start: func(name string, e xml.StartElement) error {
		target := attribute(e, "Target")
		if name != "Relationship" || target == "" || attribute(e, "TargetMode") == "External" {
			return nil
		}
		links = append(links, link{id: attribute(e, "Id"), kind: path.Base(attribute(e, "Type")), target: target})
		return nil
	}})
	return links, err
}

// from returns the name of the part that l leads to from source.
func (l link) from(source string) string {
	if path.IsAbs(l.target) {
		return path.Clean(l.target)[1:]
	}
	return path.Join(path.Dir(source), l.target)
}

// mainPart returns the workbook or document part, and its relationships.
func (a *archive) mainPart(usual string) (string, []link, error) {
	links, err := a.links("")
	if err != nil {
		return "", nil, err
	}
	for _, l := range links {
		if name := l.from(""); l.kind == "officeDocument" && len(name) <= 255 {
			usual = name
		}
	}
	links, err = a.links(usual)
	return usual, links, err
}
