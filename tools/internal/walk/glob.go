package walk

import "strings"

// A glob is a pattern in git's dialect, which works on bytes. Matching takes
// at most the pattern's length times the path's, because only the latest "*"
// and the latest "**" are ever retried.
type glob struct {
	shape          shape
	prefix, suffix string // literal text at the ends of every match
	segments       []segment
}

type shape uint8

const (
	literal shape = iota // just the prefix
	oneStar              // prefix, "*", suffix
	general
)

// A segment matches one name, or with anyDepth any number of them.
type segment struct {
	tokens   []token
	anyDepth bool
}

// A token is a star, one byte of a set, or else the byte char.
type token struct {
	set  *byteSet
	char byte
	star bool
}

func compileGlob(pattern string) (glob, bool) {
	first := strings.IndexAny(pattern, `*?[\`)
	if first < 0 {
		return glob{shape: literal, prefix: pattern}, true
	}
	last := strings.LastIndexAny(pattern, `*?[]\`)
	g := glob{shape: oneStar, prefix: pattern[:first], suffix: pattern[last+1:]}
	if first == last && pattern[first] == '*' {
		return g, true
	}
	// The slash of "**/" is absent when it spans no folder.
	g.shape = general
	g.suffix = strings.TrimPrefix(g.suffix, "/")
	var ok bool
	g.segments, ok = parseSegments(pattern)
	return g, ok
}

func parseSegments(pattern string) ([]segment, bool) {
	var segments []segment
	var tokens []token
	anyByte := &byteSet{}
	anyByte.invert()
	for pattern != "" {
		c := pattern[0]
		pattern = pattern[1:]
		switch c {
		case '*':
			tokens = append(tokens, token{star: true})
		case '?':
			tokens = append(tokens, token{set: anyByte})
		case '[':
			set, rest, ok := parseClass(pattern)
			if !ok {
				return nil, false
			}
			tokens = append(tokens, token{set: set})
			pattern = rest
		case '\\':
			if pattern == "" {
				return nil, false
			}
			if pattern[0] != '/' {
				tokens = append(tokens, token{char: pattern[0]})
				pattern = pattern[1:]
			}
		case '/':
			segments = append(segments, newSegment(tokens))
			tokens = nil
		default:
			tokens = append(tokens, token{char: c})
		}
	}
	last := newSegment(tokens)
	if last.anyDepth { // "a/**" matches what is inside a, not a itself
		segments = append(segments, segment{tokens: tokens})
	}
	return append(segments, last), true
}

func newSegment(tokens []token) segment {
	for _, t := range tokens {
		if !t.star {
			return segment{tokens: tokens}
		}
	}
	return segment{tokens: tokens, anyDepth: len(tokens) > 1}
}

func (g *glob) match(s string) bool {
	if g.shape == literal {
		return s == g.prefix
	}
	if !strings.HasSuffix(s, g.suffix) || !strings.HasPrefix(s, g.prefix) {
		return false
	}
	if g.shape == oneStar {
		from := len(g.prefix)
		to := len(s) - len(g.suffix)
		return from <= to && strings.IndexByte(s[from:to], '/') < 0
	}
	return matchPath(g.segments, s)
}

func matchPath(segments []segment, path string) bool {
	next := 0
	retry := -1
	retryPath := ""
	for path != "" {
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case next < len(segments) && segments[next].anyDepth:
			next++
			retry = next
			retryPath = path
		case next < len(segments) && matchName(segments[next].tokens, name):
			next++
			path = rest
		case retry >= 0:
			_, retryPath, _ = strings.Cut(retryPath, "/")
			next = retry
			path = retryPath
		default:
			return false
		}
	}
	for next < len(segments) && segments[next].anyDepth {
		next++
	}
	return next == len(segments)
}

func matchName(tokens []token, name string) bool {
	next := 0
	retry := -1
	retryName := ""
	for name != "" {
		switch {
		case next < len(tokens) && tokens[next].star:
			next++
			retry = next
			retryName = name
		case next < len(tokens) && tokens[next].accepts(name[0]):
			next++
			name = name[1:]
		case retry >= 0:
			retryName = retryName[1:]
			next = retry
			name = retryName
		default:
			return false
		}
	}
	for next < len(tokens) && tokens[next].star {
		next++
	}
	return next == len(tokens)
}

func (t token) accepts(c byte) bool {
	if t.set != nil {
		return t.set.has(c)
	}
	return t.char == c
}
