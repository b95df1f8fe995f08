package office

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxCode is the length of the longest format code that Excel accepts.
const maxCode = 255

// builtinFormat returns a code that files give by number alone, as US English has it.
func builtinFormat(id string) string {
	switch n, _ := strconv.Atoi(id); {
	case n >= 1 && n <= 22:
		return [...]string{
			1: "0", "0.00", "#,##0", "#,##0.00",
			"$#,##0;($#,##0)", "$#,##0;($#,##0)", "$#,##0.00;($#,##0.00)", "$#,##0.00;($#,##0.00)",
			"0%", "0.00%", "0.00E+00", "", "", "m/d/yyyy", "d-mmm-yy", "d-mmm", "mmm-yy",
			"h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", "m/d/yyyy h:mm",
		}[n]
	case n >= 27 && n <= 36, n >= 50 && n <= 58: // East Asian dates
		return "yyyy/m/d"
	case n >= 37 && n <= 48:
		return [...]string{
			"#,##0;(#,##0)", "#,##0;(#,##0)", "#,##0.00;(#,##0.00)", "#,##0.00;(#,##0.00)",
			"#,##0;(#,##0);-", "$#,##0;$(#,##0);$-", "#,##0.00;(#,##0.00);-", "$#,##0.00;$(#,##0.00);$-",
			"mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0",
		}[n-37]
	}
	return ""
}

// numberFormat is a parsed format code, with sections for positive numbers,
// negative ones and zero. Nil is General, which also stands in for codes with
// fractions or conditions.
type numberFormat []section

type section []token

type token struct {
	kind tokenKind
	text string
}

type tokenKind int

const (
	literal  tokenKind = iota
	digit              // 0, # or ?
	mark               // . , or %
	exponent           // E+ or E-
	general
	datePart // yyyy, mm, [h], am/pm and so on, in lower case
)

func parseFormat(code string) numberFormat {
	if code == "" || utf8.RuneCountInString(code) > maxCode {
		return nil
	}
	format := numberFormat{nil}
	for code != "" {
		if code[0] == ';' {
			format, code = append(format, nil), code[1:]
			continue
		}
		t, size := nextToken(code)
		s := &format[len(format)-1]
		isFraction := code[0] == '/' && len(*s) > 0 && (*s)[len(*s)-1].kind == digit
		if isFraction || code[0] == '[' && strings.ContainsAny(code[:size], "<=>") {
			return nil
		}
		if code = code[size:]; t != (token{}) {
			*s = append(*s, t)
		}
	}
	return format
}

func nextToken(code string) (t token, size int) {
	starts := func(word string) bool { return len(code) >= len(word) && strings.EqualFold(code[:len(word)], word) }
	_, size = utf8.DecodeRuneInString(code)
	switch c := code[0]; {
	case c == '"':
		text, _, _ := strings.Cut(code[1:], `"`)
		return token{literal, text}, min(len(code), len(text)+2)
	case c == '\\' || c == '_' || c == '*': // the last two only pad
		_, size = utf8.DecodeRuneInString(code[1:])
		if c == '\\' {
			t.text = code[1 : 1+size]
		}
		return t, 1 + size
	case c == '[':
		text, _, _ := strings.Cut(code[1:], "]")
		if currency, ok := strings.CutPrefix(text, "$"); ok {
			t.text, _, _ = strings.Cut(currency, "-")
		} else if text != "" && strings.Trim(text, "hmsHMS") == "" {
			t = token{datePart, "[" + strings.ToLower(text)}
		}
		return t, min(len(code), len(text)+2)
	case c == '0' || c == '#' || c == '?':
		t.kind = digit
	case c == '.' || c == ',' || c == '%':
		t.kind = mark
	case c == '@':
		t.kind = general
	case starts("general"):
		return token{kind: general}, len("general")
	case starts("e+") || starts("e-"):
		return token{exponent, code[:2]}, 2
	case starts("am/pm"):
		return token{datePart, "am/pm"}, len("am/pm")
	case starts("a/p"):
		return token{datePart, "a/p"}, len("a/p")
	case strings.IndexByte("ymdhsYMDHS", c) >= 0:
		for size < len(code) && code[size]|0x20 == c|0x20 {
			size++
		}
		return token{datePart, strings.ToLower(code[:size])}, size
	}
	t.text = code[:size]
	return t, size
}

func (s section) has(kind tokenKind) bool {
	return slices.ContainsFunc(s, func(t token) bool { return t.kind == kind })
}

func (f numberFormat) apply(x float64, date1904 bool) []byte {
	if f == nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return appendGeneral(nil, x)
	}
	var out []byte
	s := f[0]
	switch {
	case x < 0 && len(f) > 1:
		s = f[1]
	case x < 0:
		out = append(out, '-')
	case x == 0 && len(f) > 2:
		s = f[2]
	}
	switch {
	case !s.has(datePart):
		return bytes.TrimSpace(s.appendNumber(out, math.Abs(x)))
	case x < 0 || x >= maxSerial:
		return appendGeneral(nil, x)
	}
	return s.appendDate(nil, x, date1904)
}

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
	if x *= l.scale; l.power != "" && x != 0 {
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
			if out = append(out, whole[0]); l.grouped && len(whole) > 1 && len(whole)%3 == 1 {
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
			out, decimals = append(out, decimals[0]), decimals[1:]
		case t.kind == exponent:
			if out = append(out, t.text[0]); power < 0 {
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
