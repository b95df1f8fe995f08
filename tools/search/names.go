package search

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
	"github.com/mcpconform/mcpconform/tools/search/internal/match"
)

// A reading is one way to take a file-name pattern. A search returns the files
// of the first reading that fits any.
type reading int

const (
	asWritten  reading = iota
	atAnyDepth         // a path, which need not start where the search does
	asPart             // plain text within a name or path
	noReading
)

// nameMatcher is a compiled file-name pattern. It is for one goroutine at a time.
type nameMatcher struct {
	globs    [noReading][]glob
	re       *match.Matcher // as written
	reDotted bool           // the regexp asks for a name that starts with a dot
	exact    bool           // the pattern is one whole name
}

func newNameMatcher(pattern string, literal, ignoreCase bool) (nameMatcher, error) {
	var m nameMatcher
	if literal {
		m.globs[asWritten] = []glob{partGlob(pattern, ignoreCase)}
		return m, nil
	}
	var err error
	wildcards := strings.ContainsAny(pattern, "*?[{")
	whole, globErr := newGlob(pattern, ignoreCase)
	if globErr == nil {
		m.add(whole, pattern)
	}
	switch {
	case strings.ContainsAny(pattern, `^$|(\+`) || strings.Contains(pattern, ".*"):
		var re *match.Pattern
		re, err = compile(norm.NFC.String(pattern), false, ignoreCase)
		if err == nil {
			m.re = re.NewMatcher()
			m.reDotted = strings.HasPrefix(pattern, `^\.`)
		}
		if globErr == nil && wildcards {
			err = nil // "*(1).txt" is no regexp, but a good glob
		}
	case wildcards, strings.Contains(pattern, "/"):
		err = globErr
	case hasExtension(pattern):
		m.exact = true
	default:
		m.globs[asWritten] = []glob{partGlob(pattern, ignoreCase)}
	}
	m.globs[asPart] = []glob{partGlob(strings.ReplaceAll(pattern, `\`, "/"), ignoreCase)}
	for _, item := range splitList(pattern) {
		g, itemErr := newGlob(item, ignoreCase)
		switch {
		case item == pattern || itemErr != nil: // a piece of a regexp need not be a glob
		case wildcards || strings.Contains(pattern, "|"):
			m.add(g, item)
		default:
			// Without a wildcard, a comma is more likely a part of a name than a separator.
			m.globs[asPart] = append(m.globs[asPart], g)
		}
	}
	return m, err
}

// add takes in a glob, and the pattern that it was made from.
func (m *nameMatcher) add(g glob, pattern string) {
	m.globs[asWritten] = append(m.globs[asWritten], g)
	if g.wholePath {
		// With ** in it, a pattern could fit by the folders above the search alone, and so fit every file.
		g.absolute = !strings.Contains(pattern, "**") || filepath.IsAbs(pattern)
		g.pattern = "**/" + g.pattern
		m.globs[atAnyDepth] = append(m.globs[atAnyDepth], g)
	}
}

// best returns the first reading, up to loosest, that fits a file, or noReading.
// With onlyDotted, just those parts of the pattern count that ask for hidden names.
func (m *nameMatcher) best(ctx context.Context, f *walk.File, loosest reading, onlyDotted bool) reading {
	if m.re != nil && (m.reDotted || !onlyDotted) && m.fitsRegexp(ctx, validText(path.Base(f.Rel))) {
		return asWritten
	}
	for r := asWritten; r <= loosest; r++ {
		for _, g := range m.globs[r] {
			subject := f.Rel
			if g.absolute {
				subject = strings.TrimPrefix(filepath.ToSlash(f.Path), "/")
			}
			if (g.dotted || !onlyDotted) && g.match(subject) {
				return r
			}
		}
	}
	return noReading
}

func (m *nameMatcher) fitsRegexp(ctx context.Context, name string) bool {
	return eitherForm(name, func(name string) bool { return len(m.re.Lines(ctx, []byte(name), nil)) > 0 })
}

func (m *nameMatcher) dotted() bool { return m.reDotted || anyDotted(m.globs[asWritten]) }

func hasExtension(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return len(ext) > 1 && strings.Trim(ext[1:], "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
