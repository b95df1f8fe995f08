package schema

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A translator reads an ECMA-262 pattern and writes it in the syntax that Go's
// regexp and regexp2 share. Neither engine can judge the pattern itself: each
// refuses some that JavaScript accepts, and reads others differently.
type translator struct {
	rest string
	out  strings.Builder

	open       int  // The number of groups that are not closed yet.
	groups     int  // The number of capturing groups so far.
	repeatable bool // Whether a quantifier may come next.
	unfaithful bool // Whether out may not mean what the author meant.
	nested     bool // Whether a capturing group lies inside another group.
	needsUFlag bool // Whether the u flag changes how the pattern is split up.
	syntax     PatternSyntax
}

// PatternSyntax says which of the constructs that some engines lack a pattern uses.
type PatternSyntax struct {
	LookAround     bool
	PropertyEscape bool // As in \p{L}.
}

// ReadPattern fails for a pattern that would make its schema invalid. It finds nothing in one that is too long to be run.
func ReadPattern(source string) (PatternSyntax, error) {
	if len(source) > maxPatternBytes {
		return PatternSyntax{}, nil
	}
	t := translator{rest: source}
	err := t.read()
	return t.syntax, err
}

var (
	countedRepeat = regexp.MustCompile(`^\{([0-9]+)(?:,([0-9]*))?\}`)
	groupName     = regexp.MustCompile(`^\?<[^>]+>`)
)

// translate fails only for a pattern that JavaScript refuses both with and
// without the u flag. JSON Schema merely recommends that syntax, so the groups
// and quantifiers of other engines, like (?i), (?P<name>) and a++, pass too,
// though not as faithful. Matching is as with the u flag.
func translate(source string) (expr string, faithful bool, err error) {
	t := translator{rest: source}
	if err := t.read(); err != nil {
		return "", false, err
	}
	return t.out.String(), !t.unfaithful, nil
}

func (t *translator) read() error {
	for t.rest != "" {
		if err := t.term(); err != nil {
			return err
		}
	}
	if t.open > 0 {
		return errors.New("a group is not closed")
	}
	return nil
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) accept(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

// take consumes a match of re, and returns it with its submatches.
func (t *translator) take(re *regexp.Regexp) []string {
	m := re.FindStringSubmatch(t.rest)
	if m != nil {
		t.rest = t.rest[len(m[0]):]
	}
	return m
}

func (t *translator) emit(s string, repeatable bool) {
	t.out.WriteString(s)
	t.repeatable = repeatable
}

func (t *translator) term() error {
	if t.rest[0] == '{' {
		if m := t.take(countedRepeat); m != nil {
			return t.counted(m[0], m[1], m[2])
		}
	}
	switch r := t.next(); r {
	case '*', '+', '?':
		return t.quantifier(string(r))
	case '^', '|':
		t.emit(string(r), false)
	case '$':
		t.emit(`\z`, false)
	case '.':
		t.emit(`[^\n\r\x{2028}\x{2029}]`, true)
	case '(':
		return t.group()
	case ')':
		t.open--
		if t.open < 0 {
			return errors.New("a closing parenthesis has no group")
		}
		t.emit(")", true)
	case '[':
		return t.class()
	case '\\':
		return t.termEscape()
	default:
		t.emit(literal(r), true)
	}
	return nil
}

func (t *translator) counted(text, low, high string) error {
	// JavaScript clamps huge counts, as ParseInt does.
	least, _ := strconv.ParseInt(low, 10, 32)
	most, _ := strconv.ParseInt(high, 10, 32)
	switch {
	case high != "" && most < least:
		return errors.New("a quantifier's numbers are out of order")
	case high != "":
		return t.quantifier(fmt.Sprintf("{%d,%d}", least, most))
	case strings.Contains(text, ","):
		return t.quantifier(fmt.Sprintf("{%d,}", least))
	}
	return t.quantifier(fmt.Sprintf("{%d}", least))
}

func (t *translator) quantifier(text string) error {
	if !t.repeatable {
		return errors.New("a quantifier has nothing to repeat")
	}
	if t.accept("?") {
		text += "?"
	} else if t.accept("+") {
		t.unfaithful = true
	}
	t.emit(text, false)
	return nil
}

func (t *translator) group() error {
	t.open++
	for _, opener := range []string{"?:", "?=", "?!", "?<=", "?<!"} {
		if t.accept(opener) {
			t.syntax.LookAround = t.syntax.LookAround || opener != "?:"
			t.emit("("+opener, false)
			return nil
		}
	}
	if t.take(groupName) == nil && t.accept("?") {
		if t.rest == "" || strings.ContainsAny(t.rest[:1], "<)") {
			return errors.New("a group's opening is incomplete")
		}
		t.unfaithful = true
	}
	t.groups++
	t.nested = t.nested || t.open > 1
	t.emit("(", false)
	return nil
}

func (t *translator) class() error {
	negated := t.accept("^")
	var body strings.Builder
	for !t.accept("]") {
		if strings.HasPrefix(t.rest, "[:") { // Its author meant a POSIX class.
			t.unfaithful = true
		}
		low, err := t.classAtom()
		if err != nil {
			return err
		}
		if strings.HasPrefix(t.rest, "-]") || !t.accept("-") {
			body.WriteString(low.inClass())
			continue
		}
		high, err := t.classAtom()
		switch {
		case err != nil:
			return err
		case low.set != "" || high.set != "":
			body.WriteString(low.inClass() + literal('-') + high.inClass())
		case low.char <= high.char:
			body.WriteString(low.inClass() + "-" + high.inClass())
		case t.needsUFlag || t.unfaithful:
			t.unfaithful = true
		default:
			return errors.New("a character range is out of order")
		}
	}
	set := body.String()
	if set == "" { // [] matches nothing and [^] anything.
		set = `\x{0}-\x{10ffff}`
		negated = !negated
	}
	if negated {
		set = "^" + set
	}
	t.emit("["+set+"]", true)
	return nil
}

func (t *translator) classAtom() (atom, error) {
	switch {
	case t.rest == "":
		return atom{}, errors.New("a character class is not closed")
	case t.accept(`\b`):
		return atom{char: '\b'}, nil
	case t.accept(`\`):
		return t.escape()
	}
	r := t.next()
	t.needsUFlag = t.needsUFlag || r > 0xffff
	return atom{char: r}, nil
}
