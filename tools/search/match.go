package search

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// lineMatcher finds a pattern within one line.
type lineMatcher struct{ re *regexp.Regexp }

func newLineMatcher(pattern string, literal, ignoreCase bool) (lineMatcher, error) {
	if strings.Contains(pattern, "\n") {
		return lineMatcher{}, errors.New("the pattern holds a line break, but lines are matched one at a time")
	}
	if literal {
		pattern = regexp.QuoteMeta(pattern)
	}
	re, err := compileRegexp(pattern, ignoreCase)
	return lineMatcher{re}, err
}

// find returns the offset of the first match, or -1.
func (m lineMatcher) find(line []byte) int {
	if at := m.re.FindIndex(line); at != nil {
		return at[0]
	}
	return -1
}

func compileRegexp(pattern string, ignoreCase bool) (*regexp.Regexp, error) {
	// Compiled as given first, so that an error quotes only the caller's text.
	re, err := regexp.Compile(pattern)
	if err == nil && ignoreCase {
		re, err = regexp.Compile("(?i)" + pattern)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; set literalSearch to find the text as it is", err)
	}
	return re, nil
}
