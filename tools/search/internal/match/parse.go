package match

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

func parse(pattern string, opts Options) (*syntax.Regexp, error) {
	flags, source := syntax.Perl, pattern
	if opts.IgnoreCase {
		flags |= syntax.FoldCase
	}
	if opts.Literal {
		flags |= syntax.Literal
	} else {
		var err error
		source, err = translate(pattern)
		if err != nil {
			return nil, err
		}
	}
	re, err := syntax.Parse(source, flags)
	if err != nil {
		return nil, explain(pattern, flags, err)
	}
	if hasNewline(re) {
		return nil, errors.New("the pattern has a line break, but lines are matched one at a time")
	}
	return re.Simplify(), nil
}

var unsupported = regexp.MustCompile(`\(\?<?[=!]|\\[1-9]`)

// explain words a syntax error by the pattern as the user wrote it.
func explain(pattern string, flags syntax.Flags, err error) error {
	if _, original := syntax.Parse(pattern, flags); original != nil {
		err = original
	}
	e, ok := errors.AsType[*syntax.Error](err)
	switch {
	case !ok:
		return err
	case unsupported.MatchString(e.Expr) && strings.Index(e.Expr, unsupported.FindString(e.Expr)) == 0:
		return fmt.Errorf("look-around and back-references are not supported: %s", unsupported.FindString(e.Expr))
	case len(e.Expr) > len(pattern):
		return errors.New(string(e.Code))
	}
	return fmt.Errorf("%s: %s", e.Code, e.Expr)
}

func hasNewline(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && slices.Contains(re.Rune, '\n') || slices.ContainsFunc(re.Sub, hasNewline)
}

var (
	token = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\u\{[[:xdigit:]]+\}|\\u[[:xdigit:]]{4}|\\b\{[a-z-]+\}|\\.|\[:\^?[a-z]+:\]|.`)
	// What ripgrep takes for operations on classes, Go would take for members.
	classOperator = regexp.MustCompile(`^(&&|--|~~)[^\]]`)
)

// translate spells out the classes that Go keeps to ASCII, and refuses what Go
// would silently read in another way than ripgrep.
func translate(pattern string) (string, error) {
	var out strings.Builder
	members := -1 // how many the open class has, or -1 outside one
	for _, span := range token.FindAllStringIndex(pattern, -1) {
		text := pattern[span[0]:span[1]]
		switch {
		case len(text) == 2 && text[0] == '\\' && strings.ContainsAny(text[1:], "wWdDsS"):
			text = classText(text[1])
			if members < 0 {
				text = "[" + text + "]"
			}
		case strings.HasPrefix(text, `\u`) && len(text) > 2:
			text = `\x{` + strings.Trim(text[2:], "{}") + "}"
		case members < 0 && (text == `\<` || text == `\>` || strings.HasPrefix(text, `\b{`)):
			return "", fmt.Errorf(`%s is not supported; write \b for the edge of a word, or < and > for themselves`, text)
		case members > 0 && classOperator.MatchString(pattern[span[0]:]):
			return "", fmt.Errorf("%s in a class is not supported; escape it if the characters are meant", pattern[span[0]:span[0]+2])
		}
		switch {
		case members < 0 && text == "[":
			members = 0
		case members > 0 && text == "]":
			members = -1
		case members > 0 || members == 0 && (text != "^" || pattern[span[0]-1] != '['):
			members++
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

// wordRanges is Unicode's \w, as sorted pairs of bounds.
var wordRanges = sync.OnceValue(func() []rune {
	return ranges(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)
})

func classText(letter byte) string {
	var pairs []rune
	switch letter | 0x20 {
	case 'w':
		pairs = wordRanges()
	case 'd':
		pairs = ranges(unicode.Nd)
	case 's':
		pairs = ranges(unicode.White_Space)
	}
	if letter < 'a' {
		inverse := []rune{0}
		for i := 0; i < len(pairs); i += 2 {
			inverse = append(inverse, pairs[i]-1, pairs[i+1]+1)
		}
		pairs = append(inverse, unicode.MaxRune) //nolint:gocritic // inverse is not used again
	}
	var out strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&out, `\x{%x}-\x{%x}`, pairs[i], pairs[i+1])
	}
	return out.String()
}

// ranges returns the union of tables as sorted pairs of bounds.
func ranges(tables ...*unicode.RangeTable) []rune {
	var spans [][2]rune
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			spans = append(spans, [2]rune{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			spans = append(spans, [2]rune{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	slices.SortFunc(spans, func(a, b [2]rune) int { return int(a[0] - b[0]) })
	var pairs []rune
	for _, s := range spans {
		if n := len(pairs); n > 0 && s[0] <= pairs[n-1]+1 {
			pairs[n-1] = max(pairs[n-1], s[1])
		} else {
			pairs = append(pairs, s[0], s[1])
		}
	}
	return pairs
}

// folded returns r and its other cases, as pairs of bounds.
func folded(r rune) []rune {
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	slices.Sort(cases)
	var pairs []rune
	for _, c := range cases {
		pairs = append(pairs, c, c)
	}
	return pairs
}

// contains reports whether sorted pairs of bounds hold r.
func contains(pairs []rune, r rune) bool {
	i, exact := slices.BinarySearch(pairs, r)
	return exact || i%2 == 1
}
