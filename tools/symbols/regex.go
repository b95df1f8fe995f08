package symbols

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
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
	literal string                     // folded text that every match holds
	test    func(string) (bool, error) // nil if literal is enough
	invalid error                      // why the pattern is taken as a substring
}

// newMatcher prefers Go's engine, which takes linear time, and backtracks only
// for what that lacks, such as lookaround.
func newMatcher(pattern string) matcher {
	re, err := regexp.Compile("(?i)" + pattern)
	// After the flag, a leading * or + would pass for a repetition of nothing.
	if tree, plainErr := syntax.Parse(pattern, syntax.Perl); err == nil && plainErr == nil {
		m := matcher{literal: fold(requiredLiteral(tree))}
		if tree.Op != syntax.OpLiteral {
			m.test = func(name string) (bool, error) { return re.MatchString(name), nil }
		}
		return m
	}
	backtracking, err := regexp2.Compile(pattern, regexp2.IgnoreCase|regexp2.ECMAScript)
	if err != nil {
		return matcher{literal: fold(pattern), invalid: err}
	}
	backtracking.MatchTimeout = regexLimit
	return matcher{test: backtracking.MatchString}
}

func requiredLiteral(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			if literal := requiredLiteral(sub); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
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
		if matches[id] = strings.Contains(folded, m.literal); !matches[id] || m.test == nil {
			continue
		}
		var err error
		if matches[id], err = m.test(e.names.Text(rank.ID(id))); err != nil {
			return nil, errors.Join(errSlowPattern, err)
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return matches, nil
}
