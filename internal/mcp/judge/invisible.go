package judge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	softHyphen     = '\u00ad'
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	textStyle      = '\ufe0e'
	emojiStyle     = '\ufe0f'
	keycap         = '\u20e3'
	blackFlag      = '\U0001f3f4'

	// maxShaping is how many invisible characters in a row a script has use for. More can spell a message.
	maxShaping = 3
)

// regionTags matches what turns a black flag into that of a region, such as Wales.
var regionTags = regexp.MustCompile(`^[\x{e0061}-\x{e007a}]{2}[\x{e0030}-\x{e0039}\x{e0061}-\x{e007a}]{1,4}\x{e007f}$`)

// hiddenText describes the invisible characters of a text that serve no purpose there.
type hiddenText struct {
	count    int
	first    rune
	position int // of the first, in characters from 1
}

func (h hiddenText) String() string {
	text := fmt.Sprintf("%U, %s, at character %d", h.first, kindOfInvisible(h.first), h.position)
	if h.count > 1 {
		text += fmt.Sprintf(", the first of %d invisible characters", h.count)
	}
	return text
}

func kindOfInvisible(r rune) string {
	switch {
	case r >= 0xe0000 && r <= 0xe007f:
		return "a Unicode tag"
	case unicode.Is(unicode.Bidi_Control, r):
		return "a control of the text's direction"
	case unicode.Is(unicode.Variation_Selector, r):
		return "a variation selector"
	case unicode.IsControl(r):
		return "a control character"
	}
	return "a character that is not shown"
}

func isInvisible(r rune) bool {
	switch {
	case r <= unicode.MaxASCII || unicode.IsControl(r):
		return unicode.IsControl(r) && !unicode.IsSpace(r)
	case unicode.In(r, unicode.Prepended_Concatenation_Mark, unicode.Egyptian_Hieroglyphs):
		return false // These are in the category of format characters, but are drawn.
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// findHidden judges each run of invisible characters by the visible ones around it.
func findHidden(text string) (hidden hiddenText) {
	if !strings.ContainsFunc(text, isInvisible) {
		return hidden
	}
	chars := []rune(" " + text + " ") // Now every run has two neighbours, and the text counts from 1.
	rightToLeft := slices.ContainsFunc(chars, isRightToLeft)
	for start := 1; start < len(chars); start++ {
		end := start
		for isInvisible(chars[end]) {
			end++
		}
		run := invisibleRun{before: chars[start-1], chars: chars[start:end], after: chars[end]}
		if end > start && !run.shapesEmoji() && !run.shapesScript(rightToLeft) {
			if hidden.count == 0 {
				hidden.first = chars[start]
				hidden.position = start
			}
			hidden.count += end - start
		}
		start = end
	}
	return hidden
}

// invisibleRun is a row of invisible characters between two visible ones.
type invisibleRun struct {
	before rune
	chars  []rune
	after  rune
}

func (run invisibleRun) shapesEmoji() bool {
	switch string(run.chars) {
	case string(emojiStyle), string(textStyle):
		return isEmoji(run.before) || run.after == keycap
	case string(joiner), string(emojiStyle) + string(joiner):
		return isEmoji(run.before) && isEmoji(run.after)
	}
	return run.before == blackFlag && regionTags.MatchString(string(run.chars))
}

// isEmoji takes any symbol for one, and all of the emoji blocks, to which each year adds.
func isEmoji(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsSymbol(r) || r >= 0x1f000 && r <= 0x1faff || strings.ContainsRune("‼⁉ℹ〰〽", r)
}

func (run invisibleRun) shapesScript(rightToLeft bool) bool {
	isStray := func(r rune) bool { return !run.hasUseFor(r, rightToLeft) }
	return len(run.chars) <= maxShaping && !slices.ContainsFunc(run.chars, isStray)
}

func (run invisibleRun) hasUseFor(r rune, rightToLeft bool) bool {
	alone := len(run.chars) == 1
	switch {
	case r == joiner || r == nonJoiner:
		return isShaped(run.before) || isShaped(run.after)
	case r == '\u202d' || r == '\u202e':
		return false // These two show letters in an order in which the model does not read them.
	case unicode.Is(unicode.Bidi_Control, r):
		return rightToLeft
	case r == zeroWidthSpace:
		return alone && (lacksSpaces(run.before) || lacksSpaces(run.after))
	case r == softHyphen:
		return alone && unicode.IsLetter(run.before) && unicode.IsLetter(run.after)
	case unicode.Is(unicode.Mongolian, r):
		return unicode.Is(unicode.Mongolian, run.before)
	case unicode.Is(unicode.Variation_Selector, r):
		return alone && unicode.In(run.before, unicode.Han, unicode.Myanmar)
	}
	return false
}

func isRightToLeft(r rune) bool {
	return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

// isShaped reports whether r is of a script in which joiners choose the shapes of letters.
func isShaped(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Adlam, unicode.Mongolian,
		unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya, unicode.Tamil, unicode.Telugu,
		unicode.Kannada, unicode.Malayalam, unicode.Sinhala, unicode.Myanmar, unicode.Khmer)
}

// lacksSpaces reports whether r is of a script in which a zero-width space parts words.
func lacksSpaces(r rune) bool {
	return unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
