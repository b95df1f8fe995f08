package walk

import "strings"

type verdict uint8

const (
	unmatched verdict = iota
	ignored
	allowed // by a rule with "!", which also reveals a hidden entry
)

// A rule is one line of an ignore file.
type rule struct {
	glob     glob
	verdict  verdict
	dirOnly  bool
	anchored bool // matched against the whole path, not only the name
}

// A ruleSet is one ignore file.
type ruleSet struct{ rules []rule }

// parseRules reads gitignore syntax and returns nil if text has no rules.
// As in git, a malformed pattern matches nothing.
func parseRules(text string) *ruleSet {
	var rules []rule
	for line := range strings.Lines(text) {
		if r, ok := parseRule(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")); ok {
			rules = append(rules, r)
		}
	}
	if rules == nil {
		return nil
	}
	return &ruleSet{rules}
}

func parseRule(line string) (r rule, ok bool) {
	if strings.HasPrefix(line, "#") {
		return r, false
	}
	r.verdict = ignored
	line, negated := strings.CutPrefix(trimUnescapedSpaces(line), "!")
	if negated {
		r.verdict = allowed
	}
	line, r.dirOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	if name, ok := strings.CutPrefix(line, "**/"); ok && !strings.Contains(name, "/") {
		line = name
		r.anchored = false // the same meaning, and cheaper to test
	}
	line = strings.TrimPrefix(line, "/")
	if line == "" {
		return r, false
	}
	r.glob, ok = compileGlob(line)
	return r, ok
}

func trimUnescapedSpaces(line string) string {
	end := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case ' ':
			continue
		case '\\':
			i++
		}
		end = min(i+1, len(line))
	}
	return line[:end]
}

// judge applies the last rule that matches. rel starts at the rules' folder.
func (s *ruleSet) judge(rel, name string, isDir bool) verdict {
	for i := len(s.rules) - 1; i >= 0; i-- {
		r := &s.rules[i]
		if r.dirOnly && !isDir {
			continue
		}
		subject := name
		if r.anchored {
			subject = rel
		}
		if r.glob.match(subject) {
			return r.verdict
		}
	}
	return unmatched
}
