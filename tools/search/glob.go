package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// maxGlobForms bounds the ways in which a glob's braces can be expanded, each
// of which is tried on every name.
const maxGlobForms = 4096

var (
	// leadingDot finds a name in a glob that starts with a dot, also within braces.
	leadingDot  = regexp.MustCompile(`(^|/)(\{([^}]*,)?)?\.[^./]`)
	barredGroup = regexp.MustCompile(`@?\([^()]*\|[^()]*\)|\{[^{}]*\|[^{}]*\}`)
)

// glob fits a base name or, if it has a slash, the path from the start of the search.
type glob struct {
	pattern    string
	fits       func(name, pattern string) bool
	wholePath  bool
	absolute   bool // it is for the path from the top of the disk
	dotted     bool // it asks for a hidden name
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
	g.pattern = g.fold(norm.NFC.String(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")))
	g.fits = func(name, pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }
	rest, anyStart := strings.CutPrefix(g.pattern, "*")
	rest, anyEnd := strings.CutSuffix(rest, "*")
	if !g.wholePath && !strings.ContainsAny(rest, `*?[{\`) {
		g = plainGlob(rest, anyStart, anyEnd, ignoreCase)
	}
	g.dotted = leadingDot.MatchString(pattern)
	return g, nil
}

// partGlob fits a name that contains text or, if that has a slash, such a path.
func partGlob(text string, ignoreCase bool) glob {
	g := plainGlob(strings.TrimPrefix(text, "./"), true, true, ignoreCase)
	g.wholePath = strings.Contains(text, "/")
	g.dotted = leadingDot.MatchString(text)
	return g
}

// plainGlob fits base names by a string comparison.
func plainGlob(text string, anyStart, anyEnd, ignoreCase bool) glob {
	g := glob{ignoreCase: ignoreCase}
	g.pattern = g.fold(norm.NFC.String(text))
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
	return eitherForm(rel, func(rel string) bool { return g.fits(g.fold(rel), g.pattern) })
}

// eitherForm tries a name as it is stored, and with its accents composed, as those of patterns are.
func eitherForm(name string, fits func(string) bool) bool {
	if fits(name) {
		return true
	}
	composed := norm.NFC.String(name)
	return composed != name && fits(composed)
}

// fileFilter is a compiled filePattern.
type fileFilter struct {
	include, exclude, excludeDirs []glob
}

func newFileFilter(list string, ignoreCase bool) (fileFilter, error) {
	var f fileFilter
	for _, item := range splitList(list) {
		pattern, negated := strings.CutPrefix(item, "!")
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
			if pattern[0] == '.' && !strings.ContainsAny(pattern, `*?[{\/`) {
				f.include = append(f.include, plainGlob(pattern, true, false, ignoreCase)) // an extension
			}
		case dirOnly:
			f.excludeDirs = append(f.excludeDirs, g)
		default:
			f.exclude = append(f.exclude, g)
			f.excludeDirs = append(f.excludeDirs, g)
		}
	}
	for item := range strings.SplitSeq(list, "|") {
		// The comma may also be a part of a name.
		g, err := newGlob(strings.TrimSpace(item), ignoreCase)
		if err == nil && strings.Contains(item, ",") && len(splitList(item)) > 1 && !strings.Contains(item, "!") {
			f.include = append(f.include, g)
		}
	}
	return f, nil
}

func (f fileFilter) asksForHidden(rel string) bool {
	return slices.ContainsFunc(f.include, func(g glob) bool { return g.dotted && g.match(rel) })
}

func (f fileFilter) admitsDir(rel string) bool { return !anyFits(f.excludeDirs, rel) }

func (f fileFilter) admitsFile(rel string) bool {
	return !anyFits(f.exclude, rel) && (len(f.include) == 0 || anyFits(f.include, rel))
}

func anyFits(globs []glob, rel string) bool {
	return slices.ContainsFunc(globs, func(g glob) bool { return g.match(rel) })
}

func anyDotted(globs []glob) bool {
	return slices.ContainsFunc(globs, func(g glob) bool { return g.dotted })
}

// splitList returns the globs of a list, which bars or commas separate outside braces and brackets.
// Alternatives that are written as in a regexp, (a|b), become {a,b}.
func splitList(list string) []string {
	list = barredGroup.ReplaceAllStringFunc(list, func(group string) string {
		group = strings.TrimPrefix(group, "@")
		return "{" + strings.ReplaceAll(group[1:len(group)-1], "|", ",") + "}"
	})
	var items []string
	start, braces, inClass := 0, 0, false
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '{':
			braces++
		case c == '}':
			braces--
		case braces <= 0 && (c == '|' || c == ','):
			items = append(items, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	items = append(items, strings.TrimSpace(list[start:]))
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}
