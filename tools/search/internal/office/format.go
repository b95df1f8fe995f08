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
			format = append(format, nil)
			code = code[1:]
			continue
		}
		t, size := nextToken(code)
		s := &format[len(format)-1]
		isFraction := code[0] == '/' && len(*s) > 0 && (*s)[len(*s)-1].kind == digit
		if isFraction || code[0] == '[' && strings.ContainsAny(code[:size], "<=>") {
			return nil
		}
		code = code[size:]
		if t != (token{}) {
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
