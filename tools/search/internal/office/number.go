package office

import (
	"math"
	"strconv"
	"strings"
)

// appendGeneral keeps 15 digits, as Excel does.
func appendGeneral(out []byte, x float64) []byte {
	if size := math.Abs(x); size >= 1e-9 && size < 1e-4 {
		return strconv.AppendFloat(out, significant(x), 'f', -1, 64)
	}
	return strconv.AppendFloat(out, x, 'G', 15, 64)
}

// significant drops the binary noise past the fifteenth digit.
func significant(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	return x
}

// layout is what a section asks of a number's digits.
type layout struct {
	whole, decimals string // the placeholders on each side of the point
	power           string // and those of the exponent
	grouped         bool
	scale           float64
}

func (s section) layout() layout {
	l := layout{scale: 1}
	side := &l.whole
	for i, t := range s {
		switch {
		case t.kind == digit:
			*side += t.text
		case t.kind == exponent:
			side = &l.power
		case t.kind != mark:
		case t.text == "%":
			l.scale *= 100
		case t.text == "." && side == &l.whole:
			side = &l.decimals
		case t.text == "," && i+1 < len(s) && s[i+1].kind == digit:
			l.grouped = true
		case t.text == "," && l.whole != "":
			l.scale /= 1000
		}
	}
	return l
}

// digits returns x's digits on each side of the point, and its power of ten.
func (l layout) digits(x float64) (whole, decimals string, power int) {
	x *= l.scale
	if l.power != "" && x != 0 {
		step := max(1, len(l.whole))
		power = step * int(math.Floor(math.Log10(x)/float64(step)))
		x /= math.Pow10(power)
	}
	// Excel rounds halves up, and strconv to even.
	if unit := math.Pow10(len(l.decimals)); x*unit < 1e15 {
		x = math.Round(significant(x*unit)) / unit
	}
	whole, decimals, _ = strings.Cut(strconv.FormatFloat(x, 'f', len(l.decimals), 64), ".")
	whole = strings.TrimLeft(whole, "0")
	if first := strings.IndexByte(l.whole, '0'); first >= 0 {
		whole = pad(whole, len(l.whole)-first)
	}
	return whole, decimals[:max(len(strings.TrimRight(decimals, "0")), strings.LastIndexByte(l.decimals, '0')+1)], power
}

func pad(digits string, width int) string {
	return strings.Repeat("0", max(0, width-len(digits))) + digits
}

func (s section) appendNumber(out []byte, x float64) []byte {
	l := s.layout()
	if math.IsInf(x*l.scale, 0) || x != 0 && x*l.scale < 1e-290 {
		return appendGeneral(out, x)
	}
	whole, decimals, power := l.digits(x)
	places := len(l.whole)
	// flush writes the whole digits that no later placeholder will take.
	flush := func() {
		for ; len(whole) > places; whole = whole[1:] {
			out = append(out, whole[0])
			if l.grouped && len(whole) > 1 && len(whole)%3 == 1 {
				out = append(out, ',')
			}
		}
	}
	for _, t := range s {
		switch {
		case t.kind == general:
			out = appendGeneral(out, x)
		case t.kind == digit && places > 0:
			places--
			flush()
		case t.kind == digit && decimals != "":
			out = append(out, decimals[0])
			decimals = decimals[1:]
		case t.kind == exponent:
			out = append(out, t.text[0])
			if power < 0 {
				out = append(out, '-')
			} else if t.text[1] == '+' {
				out = append(out, '+')
			}
			out = append(out, pad(strconv.Itoa(max(power, -power)), len(l.power))...)
		case t == token{mark, "."} && l.decimals != "":
			flush()
			out = append(out, '.')
		case t.kind != digit && t != token{mark, ","}:
			out = append(out, t.text...)
		}
	}
	return out
}
