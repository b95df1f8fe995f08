package search

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxGlobForms bounds the ways in which a glob's braces can be expanded, each
// of which is tried on every name.
const maxGlobForms = 4096

// glob fits a base name or, if it has a slash, the path from the start of the search.
type glob struct {
	pattern    string
	wholePath  bool
	ignoreCase bool
}

func newGlob(pattern string, ignoreCase bool) (glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return glob{}, fmt.Errorf("invalid glob %q: a bracket, brace or escape is unfinished", pattern)
	}
	forms := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		if forms *= strings.Count(group, ",") + 1; forms > maxGlobForms {
			return glob{}, fmt.Errorf("glob %q has more than %d alternatives", pattern, maxGlobForms)
		}
	}
	g := glob{wholePath: strings.Contains(pattern, "/"), ignoreCase: ignoreCase}
	g.pattern = g.fold(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"))
	return g, nil
}

func (g glob) fold(s string) string {
	if g.ignoreCase {
		return strings.ToLower(s)
	}
	return s
}

func (g glob) match(rel string) bool {
	if !g.wholePath {
		rel = path.Base(rel)
	}
	return doublestar.MatchUnvalidated(g.pattern, g.fold(rel))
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
			f.exclude, f.excludeDirs = append(f.exclude, g), append(f.excludeDirs, g)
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
	re    *regexp.Regexp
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
		m.re, err = compileRegexp(regexp.QuoteMeta(pattern), ignoreCase)
	case strings.ContainsAny(pattern, `^$|(\+`) || strings.Contains(pattern, ".*"):
		m.re, err = compileRegexp(pattern, ignoreCase)
		if globErr == nil {
			m.glob = &g
			if wildcards {
				err = nil // "*(1).txt" is no regexp, but a good glob
			}
		}
	case wildcards, strings.Contains(pattern, "/"):
		m.glob, err = &g, globErr
	case hasExtension(pattern):
		m.exact = true
		m.re, err = compileRegexp("^"+regexp.QuoteMeta(pattern)+"$", ignoreCase)
	default:
		m.re, err = compileRegexp(regexp.QuoteMeta(pattern), ignoreCase)
	}
	return m, err
}

func (m nameMatcher) match(rel string) bool {
	return (m.re != nil && m.re.MatchString(path.Base(rel))) || (m.glob != nil && m.glob.match(rel))
}

func hasExtension(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return len(ext) > 1 && strings.Trim(ext[1:], "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
