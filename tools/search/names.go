package search

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mcpconform/mcpconform/tools/search/internal/match"
)

// maxGlobForms bounds the ways in which a glob's braces can be expanded, each
// of which is tried on every name.
const maxGlobForms = 4096

// glob fits a base name or, if it has a slash, the path from the start of the search.
type glob struct {
	pattern    string
	fits       func(name, pattern string) bool
	wholePath  bool
	ignoreCase bool
}

func newGlob(pattern string, ignoreCase bool) (glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return glob{}, fmt.Errorf("invalid glob %q: a bracket, brace or escape is unfinished", pattern)
	}
	forms := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		forms *= strings.Count(group, ",") + 1
		if forms > maxGlobForms {
			return glob{}, fmt.Errorf("glob %q has more than %d alternatives", pattern, maxGlobForms)
		}
	}
	g := glob{wholePath: strings.Contains(pattern, "/"), ignoreCase: ignoreCase}
	g.pattern = g.fold(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"))
	g.fits = func(name, pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }
	rest, anyStart := strings.CutPrefix(g.pattern, "*")
	rest, anyEnd := strings.CutSuffix(rest, "*")
	if !g.wholePath && !strings.ContainsAny(rest, `*?[{\`) {
		g = plainGlob(rest, anyStart, anyEnd, ignoreCase)
	}
	return g, nil
}

// plainGlob fits base names by a string comparison.
func plainGlob(text string, anyStart, anyEnd, ignoreCase bool) glob {
	g := glob{ignoreCase: ignoreCase}
	g.pattern = g.fold(text)
	switch {
	case anyStart && anyEnd:
		g.fits = strings.Contains
	case anyStart:
		g.fits = strings.HasSuffix
	case anyEnd:
		g.fits = strings.HasPrefix
	default:
		g.fits = func(name, text string) bool { return name == text }
	}
	return g
}

func (g glob) fold(s string) string {
	if !g.ignoreCase {
		return s
	}
	for i := range len(s) {
		if s[i] > unicode.MaxASCII {
			// By way of upper case, so that ς and σ meet.
			return strings.ToLower(strings.ToUpper(s))
		}
	}
	return strings.ToLower(s)
}

func (g glob) match(rel string) bool {
	if !g.wholePath {
		rel = rel[strings.LastIndexByte(rel, '/')+1:]
	}
	return g.fits(g.fold(rel), g.pattern)
}

// fileFilter is a compiled filePattern.
type fileFilter struct {
	include, exclude, excludeDirs []glob
}

func newFileFilter(list string, ignoreCase bool) (fileFilter, error) {
	var f fileFilter
	for item := range strings.SplitSeq(list, "|") {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(item), "!")
		if pattern == "" {
			continue
		}
		pattern, dirOnly := strings.CutSuffix(pattern, "/")
		if dirOnly && !negated {
			pattern += "/**"
		}
		g, err := newGlob(pattern, ignoreCase)
		switch {
		case err != nil:
			return f, fmt.Errorf("filePattern: %w", err)
		case !negated:
			f.include = append(f.include, g)
		case dirOnly:
			f.excludeDirs = append(f.excludeDirs, g)
		default:
			f.exclude = append(f.exclude, g)
			f.excludeDirs = append(f.excludeDirs, g)
		}
	}
	return f, nil
}

func (f fileFilter) admitsDir(rel string) bool { return !anyFits(f.excludeDirs, rel) }

func (f fileFilter) admitsFile(rel string) bool {
	return !anyFits(f.exclude, rel) && (len(f.include) == 0 || anyFits(f.include, rel))
}

func anyFits(globs []glob, rel string) bool {
	return slices.ContainsFunc(globs, func(g glob) bool { return g.match(rel) })
}

// nameMatcher is a compiled file-name pattern: a regexp, a glob, or either.
type nameMatcher struct {
	re    *match.Matcher
	glob  *glob
	exact bool // the pattern is one whole name
}

func newNameMatcher(pattern string, literal, ignoreCase bool) (nameMatcher, error) {
	var m nameMatcher
	var err error
	wildcards := strings.ContainsAny(pattern, "*?[{")
	g, globErr := newGlob(pattern, ignoreCase)
	switch {
	case literal:
		m.glob = new(plainGlob(pattern, true, true, ignoreCase))
	case strings.ContainsAny(pattern, `^$|(\+`) || strings.Contains(pattern, ".*"):
		var re *match.Pattern
		re, err = compile(pattern, false, ignoreCase)
		if err == nil {
			m.re = re.NewMatcher()
		}
		if globErr == nil {
			m.glob = &g
			if wildcards {
				err = nil // "*(1).txt" is no regexp, but a good glob
			}
		}
	case wildcards, strings.Contains(pattern, "/"):
		m.glob = &g
		err = globErr
	case hasExtension(pattern):
		m.exact = true
		m.glob = new(plainGlob(pattern, false, false, ignoreCase))
	default:
		m.glob = new(plainGlob(pattern, true, true, ignoreCase))
	}
	return m, err
}

// match is for one goroutine at a time.
func (m nameMatcher) match(ctx context.Context, rel string) bool {
	return (m.glob != nil && m.glob.match(rel)) ||
		(m.re != nil && len(m.re.Lines(ctx, []byte(validText(path.Base(rel))), nil)) > 0)
}

func hasExtension(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return len(ext) > 1 && strings.Trim(ext[1:], "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
