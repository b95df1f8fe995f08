package symbols

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"

	"github.com/mcpconform/mcpconform/tools/symbols/internal/rank"
)

// regexLimit is how long a pattern may take over all names, and over any one.
const regexLimit = 5 * time.Second

var errSlowPattern = fmt.Errorf("the pattern took more than %v; simplify it", regexLimit)

// A matcher tests names without regard to case.
type matcher struct {
	literals []string                   // folded texts, one of which every match holds; none if unknown
	test     func(string) (bool, error) // nil if literals are enough
	anchored bool                       // the pattern may ask for the start of a name
	invalid  error                      // why the pattern is taken as a substring
}

// newMatcher prefers Go's engine, which takes linear time, and backtracks only
// for what that lacks, such as lookaround.
func newMatcher(pattern string) matcher {
	anchored := strings.Contains(strings.ReplaceAll(pattern, "[^", ""), "^") || strings.Contains(pattern, `\A`)
	re, err := regexp.Compile("(?i)" + pattern)
	// After the flag, a leading * or + would pass for a repetition of nothing.
	if tree, plainErr := syntax.Parse(pattern, syntax.Perl); err == nil && plainErr == nil {
		m := matcher{literals: requiredLiterals(tree), anchored: anchored}
		if tree.Op != syntax.OpLiteral {
			m.test = func(name string) (bool, error) { return re.MatchString(name), nil }
		}
		return m
	}
	backtracking, err := regexp2.Compile(pattern, regexp2.IgnoreCase|regexp2.ECMAScript)
	if err != nil {
		return matcher{literals: []string{fold(pattern)}, invalid: err}
	}
	backtracking.MatchTimeout = regexLimit
	return matcher{test: backtracking.MatchString, anchored: anchored}
}

// matches lets a method's name start after its owner too, so that ^run$ finds Base.run.
func (m matcher) matches(name string) (bool, error) {
	found, err := m.test(name)
	_, member, isMethod := strings.Cut(name, ".")
	if found || err != nil || !isMethod || !m.anchored {
		return found, err
	}
	return m.test(member)
}

func requiredLiterals(re *syntax.Regexp) (literals []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{fold(string(re.Rune))}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			some := requiredLiterals(sub)
			if some == nil {
				return nil
			}
			literals = append(literals, some...)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		best := 0
		for _, sub := range re.Sub {
			if some := requiredLiterals(sub); some != nil {
				if shortest := slices.MinFunc(some, func(a, b string) int { return len(a) - len(b) }); len(shortest) > best {
					literals = some
					best = len(shortest)
				}
			}
		}
	}
	return literals
}

// fold maps the letters that differ only in case to one, as lower case alone does not for ς and σ.
func fold(s string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}

// matchNames says by ID which names match.
func (e *engine) matchNames(ctx context.Context, m matcher) ([]bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, regexLimit, errSlowPattern)
	defer cancel()
	matches := make([]bool, e.names.Len())
	for id, folded := range e.folded {
		matches[id] = m.literals == nil || slices.ContainsFunc(m.literals, func(literal string) bool { return strings.Contains(folded, literal) })
		if !matches[id] || m.test == nil {
			continue
		}
		var err error
		matches[id], err = m.matches(e.names.Text(rank.ID(id)))
		if err != nil {
			return nil, errors.Join(errSlowPattern, err)
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return matches, nil
}
