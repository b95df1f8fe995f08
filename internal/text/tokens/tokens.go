// Package tokens estimates how much of a language model's context a text takes.
//
// Each model has a vocabulary of its own, and loading even one would take longer than many a run.
// The estimate cuts a text where tokenizers do, and counts by the length of each piece.
package tokens

import "unicode"

// Method names the estimate in reports. It changes whenever the count of some text does.
const Method = "estimate-1"

type class int

const (
	none class = iota
	space
	digit
	latin
	alphabet // any other
	ideograph
	punctuation
)

// Where these scripts begin and end in Unicode.
const (
	endOfLatin = 0x250
	startOfCJK = 0x2e80
)

func classOf(r rune) class {
	switch {
	case r == ' ':
		return space
	case unicode.IsDigit(r):
		return digit
	case r >= startOfCJK:
		return ideograph
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return punctuation
	case r < endOfLatin:
		return latin
	}
	return alphabet
}

// cost is that of n characters of one class in a row.
func (c class) cost(n int) int {
	started := func(size int) int { return (n + size - 1) / size }
	switch c {
	case space:
		return min(1, n-1) // a single one belongs to the next word
	case digit:
		return started(3)
	case latin:
		return started(10)
	case ideograph:
		return (2*n + 2) / 3
	}
	return started(4)
}

// Estimate returns about how many tokens a text has.
func Estimate(text string) (total int) {
	current, length, previous := none, 0, rune(0)
	for _, r := range text {
		next := classOf(r)
		if next != current || unicode.IsUpper(r) && unicode.IsLower(previous) {
			total += current.cost(length)
			current = next
			length = 0
		}
		length++
		previous = r
	}
	return total + current.cost(length)
}
