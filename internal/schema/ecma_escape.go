package schema

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// ECMA-262's classes and their complements, written out because the engines
// disagree on what the escapes hold.
const (
	digitChars    = `0-9`
	nonDigitChars = `\x{0}-\x{2f}\x{3a}-\x{10ffff}`
	wordChars     = `0-9A-Z_a-z`
	nonWordChars  = `\x{0}-\x{2f}\x{3a}-\x{40}\x{5b}-\x{5e}\x{60}\x{7b}-\x{10ffff}`
	spaceChars    = `\x{9}-\x{d}\x{20}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	nonSpaceChars = `\x{0}-\x{8}\x{e}-\x{1f}\x{21}-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}` +
		`\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
)

var (
	backReference   = regexp.MustCompile(`^[1-9][0-9]*`)
	controlEscape   = regexp.MustCompile(`^[A-Za-z]`)
	byteEscape      = regexp.MustCompile(`^[0-9A-Fa-f]{2}`)
	unitEscape      = regexp.MustCompile(`^[0-9A-Fa-f]{4}`)
	trailEscape     = regexp.MustCompile(`^\\u([Dd][C-Fc-f][0-9A-Fa-f]{2})`)
	codePointEscape = regexp.MustCompile(`^\{([0-9A-Fa-f]+)\}`)
	propertyEscape  = regexp.MustCompile(`^\{(?:(\w+)=)?(\w+)\}`)
)

// An atom is one character or, if set is not empty, the body of a class.
type atom struct {
	char rune
	set  string
}

func (a atom) inClass() string {
	if a.set != "" {
		return a.set
	}
	return literal(a.char)
}

func literal(r rune) string {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
		return string(r)
	}
	return `\x{` + strconv.FormatInt(int64(r), 16) + "}"
}

// termEscape reads what follows a backslash outside a class.
func (t *translator) termEscape() error {
	for _, boundary := range []string{"b", "B"} {
		if t.accept(boundary) {
			t.emit(`\`+boundary, false)
			return nil
		}
	}
	if m := t.take(backReference); m != nil {
		// Beyond the groups it may be an octal escape. Each time that a group
		// repeats, JavaScript forgets the captures inside it, and regexp2 does not.
		n, _ := strconv.Atoi(m[0])
		t.unfaithful = t.unfaithful || n > t.groups || t.open > 0 || t.nested
		t.emit(fmt.Sprintf(`(?(%d)\%d|)`, n, n), true) // A group that took no part matches the empty string.
		return nil
	}
	a, err := t.escape()
	t.emit("["+a.inClass()+"]", true)
	return err
}

// escape reads an escape that means the same inside a class and outside.
func (t *translator) escape() (atom, error) {
	if t.rest == "" {
		return atom{}, errors.New("it ends in a backslash")
	}
	r := t.next()
	if i := strings.IndexRune("dDwWsS", r); i >= 0 {
		return atom{set: [...]string{digitChars, nonDigitChars, wordChars, nonWordChars, spaceChars, nonSpaceChars}[i]}, nil
	}
	if i := strings.IndexRune("tnvfr", r); i >= 0 {
		return atom{char: '\t' + rune(i)}, nil
	}
	switch r {
	case '0':
		if t.rest == "" || t.rest[0] < '0' || t.rest[0] > '9' {
			return atom{}, nil
		}
	case 'c':
		if m := t.take(controlEscape); m != nil {
			return atom{char: rune(m[0][0] % 32)}, nil
		}
	case 'x':
		if m := t.take(byteEscape); m != nil {
			return atom{char: hex(m[0])}, nil
		}
	case 'u':
		if char, ok := t.unicodeEscape(); ok {
			return atom{char: char}, nil
		}
	case 'p', 'P':
		if m := t.take(propertyEscape); m != nil {
			return atom{set: `\` + string(r) + "{" + t.property(m[1], m[2]) + "}"}, nil
		}
	}
	// Without the u flag \A is just an A, but its author had another engine in
	// mind. Octal escapes and named back-references end here too.
	t.unfaithful = t.unfaithful || unicode.IsLetter(r) || unicode.IsDigit(r)
	t.needsUFlag = t.needsUFlag || r > 0xffff
	return atom{char: r}, nil
}

func (t *translator) unicodeEscape() (rune, bool) {
	var char rune
	if m := t.take(codePointEscape); m != nil {
		char = hex(m[1])
		t.needsUFlag = true
	} else if m := t.take(unitEscape); m != nil {
		char = hex(m[0])
		if 0xd800 <= char && char < 0xdc00 {
			if trail := t.take(trailEscape); trail != nil {
				char = utf16.DecodeRune(char, hex(trail[1]))
				t.needsUFlag = true
			}
		}
	} else {
		return 0, false
	}
	// A lone surrogate is written for matching UTF-16 units, without the u flag.
	t.unfaithful = t.unfaithful || utf16.IsSurrogate(char) || char > unicode.MaxRune
	return char, true
}

// property returns the engines' name for a Unicode category or script.
func (t *translator) property(class, name string) string {
	t.needsUFlag = true
	t.syntax.PropertyEscape = true
	switch class {
	case "", "gc", "General_Category":
		if short, ok := unicode.CategoryAliases[name]; ok {
			return short
		}
		if unicode.Categories[name] != nil {
			return name
		}
	case "sc", "Script":
		if unicode.Scripts[name] != nil {
			return name
		}
	}
	t.unfaithful = true
	return name
}

func hex(digits string) rune {
	n, _ := strconv.ParseInt(digits, 16, 32) // Clamped if huge.
	return rune(n)
}
