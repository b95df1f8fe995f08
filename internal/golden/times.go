package golden

import (
	"regexp"
	"strings"
)

const (
	clock    = `\d\d?:\d\d:\d\d(?:[.,]\d+)?`
	weekday  = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)`
	month    = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
	isoDate  = `\d{4}-\d\d-\d\d`
	isoClock = `\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?`
	zone     = `(?:(?:Z| ?[+-]\d\d:?\d\d)(?: UTC)?| UTC)`
	dayClock = `\d\d?:\d\d:\d\d(?:\.\d+)?(?:[ \x{202f}][AP]M)?`
	unixTime = `(?:1[6-9]|2[01])\d{8}`
	decimals = `(?:\.\d+)?\b`
)

// timeFormats are the formats that a golden tells apart, as in $TIME(iso). The first that fits a time
// is its format. They ignore what one program varies by itself: many drop a fraction or seconds that
// are zero, and Z or an offset depends on the machine.
var timeFormats = []struct{ name, form string }{
	{"iso", isoDate + `T` + isoClock + zone},
	{"iso-no-zone", isoDate + `T` + isoClock},
	{"spaced", isoDate + ` ` + isoClock + zone},
	{"spaced-no-zone", isoDate + ` ` + isoClock},
	{"slashes", `\d{4}(?:/\d\d[-/]|-\d\d/)\d\d[T ]` + isoClock + zone + `?`},
	{"http", weekday + `, \d\d? ` + month + ` \d{4} ` + clock + `(?: [A-Z]{3,4}| [+-]\d{4})?`},
	{"javascript", weekday + ` ` + month + ` \d\d \d{4} ` + clock + ` GMT[+-]\d{4}(?: \([^)\n]*\))?`},
	{"ctime", weekday + ` ` + month + ` +\d\d? ` + clock + `(?: [A-Z]{3,4})? \d{4}`},
	{"locale", `\d\d?/\d\d?/\d{4},? ` + dayClock},
	{"clock", dayClock},
	{"unix-seconds", unixTime + decimals},
	{"unix-millis", unixTime + `\d{3}` + decimals},
	{"unix-micros", unixTime + `\d{6}` + decimals},
	{"unix-nanos", unixTime + `\d{9}` + decimals},
}

// anyNumber is the placeholder for a JSON number that is named as a time, but is no Unix time.
const anyNumber = timePlaceholder + "(number)"

var (
	// timeForms has the regular expression that each placeholder for a time in a text stands for.
	timeForms = formsByPlaceholder()
	// times has a group for what comes before a time, and then one for each format.
	times = regexp.MustCompile(`(^|[^\w.])(?:` + timeForms[timePlaceholder] + `)`)
	// formattedTime matches a placeholder that names a format.
	formattedTime = regexp.MustCompile(`\$TIME\([a-z-]+\)`)
)

func formsByPlaceholder() map[string]string {
	forms := map[string]string{}
	var all []string
	for _, f := range timeFormats {
		forms[timePlaceholder+"("+f.name+")"] = f.form
		all = append(all, "("+f.form+")")
	}
	forms[timePlaceholder] = strings.Join(all, "|")
	return forms
}

// maskTimes replaces each time in text with the placeholder for its format.
func maskTimes(text string) string {
	var out strings.Builder
	done := 0
	for _, m := range times.FindAllStringSubmatchIndex(text, -1) {
		for i, f := range timeFormats {
			if start := m[2*(i+2)]; start >= 0 {
				out.WriteString(text[done:start] + timePlaceholder + "(" + f.name + ")")
			}
		}
		done = m[1]
	}
	return out.String() + text[done:]
}

// numericTime returns the placeholder for a time that is a JSON number.
func numericTime(number string) string {
	if unit, isUnix := strings.CutPrefix(maskTimes(number), timePlaceholder+"(unix-"); isUnix && strings.HasSuffix(unit, ")") {
		return timePlaceholder + "(number-" + unit
	}
	return anyNumber
}

// withoutFormats turns each placeholder for a time into $TIME, which stands for any format.
func withoutFormats(text string) string {
	return formattedTime.ReplaceAllLiteralString(text, timePlaceholder)
}
