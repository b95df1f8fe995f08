package office

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// maxSerial is the day after the last that Excel shows as a date, in 9999.
const maxSerial = 2958466

// appendDate shows a serial number, which counts days, as a date or time.
func (s section) appendDate(out []byte, serial float64, date1904 bool) []byte {
	const day = 24 * 60 * 60 * 1000
	unit, twelveHours := 1000.0, false // in milliseconds, the finest that is shown
	for _, t := range s {
		if t.kind == digit {
			unit = max(1, unit/10)
		}
		twelveHours = twelveHours || t.kind == datePart && t.text[0] == 'a'
	}
	ms := int64(math.Round(serial*day/unit) * unit)
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if date1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < 61 { // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	when := time.UnixMilli(epoch.UnixMilli() + ms).UTC()
	fraction := pad(strconv.FormatInt(ms%1000, 10), 3)
	for i, t := range s {
		switch {
		case t.kind == digit && fraction != "":
			out = append(out, fraction[0])
			fraction = fraction[1:]
		case t.kind != datePart:
			out = append(out, t.text...)
		case t.text[0] == '[':
			per := map[byte]int64{'h': 60 * 60 * 1000, 'm': 60 * 1000, 's': 1000}[t.text[1]]
			out = append(out, pad(strconv.FormatInt(ms/per, 10), len(t.text)-1)...)
		default:
			out = append(out, field(when, t.text, s.isMinutes(i), twelveHours)...)
		}
	}
	return out
}

// isMinutes reports whether an m at i would follow hours or precede seconds.
func (s section) isMinutes(i int) bool {
	beside := func(step int, letter string) bool {
		for j := i + step; j >= 0 && j < len(s); j += step {
			if s[j].kind == datePart {
				return strings.HasSuffix(s[j].text, letter)
			}
		}
		return false
	}
	return beside(-1, "h") || beside(1, "s")
}

func field(when time.Time, code string, minutes, twelveHours bool) string {
	number := func(n int) string { return pad(strconv.Itoa(n), min(2, len(code))) }
	switch letter, n := code[0], len(code); {
	case code == "am/pm":
		return when.Format("PM")
	case code == "a/p":
		return when.Format("PM")[:1]
	case letter == 'y' && n <= 2:
		return when.Format("06")
	case letter == 'y':
		return when.Format("2006")
	case letter == 'm' && n <= 2 && minutes:
		return number(when.Minute())
	case letter == 'm' && n <= 2:
		return number(int(when.Month()))
	case letter == 'm' && n == 3:
		return when.Format("Jan")
	case letter == 'm' && n == 5:
		return when.Format("Jan")[:1]
	case letter == 'm':
		return when.Format("January")
	case letter == 'd' && n <= 2:
		return number(when.Day())
	case letter == 'd' && n == 3:
		return when.Format("Mon")
	case letter == 'd':
		return when.Format("Monday")
	case letter == 'h' && twelveHours:
		return number((when.Hour()+11)%12 + 1)
	case letter == 'h':
		return number(when.Hour())
	}
	return number(when.Second())
}
