package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// unseen is what a comparison by locale passes over, as that of a CI runner may.
const unseen = `[\p{Cf}\p{Mn}]*`

// logCommand matches up to the character that would make a line of a log a command:
// ::name:: at its start, and ##[name] or Azure's ##vso[name] anywhere.
var logCommand = regexp.MustCompile(`^[\s\p{Z}\p{Cf}\p{Mn}]*:` + unseen + `:|#` + unseen + `#` + unseen + `(?i:vso)?\[`)

// Plain escapes whatever a terminal or a CI runner would act on instead of showing, and
// whatever XML cannot hold. The escapes are JSON's, so a line of JSON keeps its value.
func Plain(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && (unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == 0xfffe || r == 0xffff) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	s = out.String()
	if strings.Count(s, "#") < 2 && strings.HasPrefix(s, `{`) {
		return s // most frames, for which the regexp would be the main cost
	}
	return logCommand.ReplaceAllStringFunc(s, func(match string) string {
		last := len(match) - 1
		return fmt.Sprintf(`%s\u%04x`, match[:last], match[last])
	})
}

// PlainLines is Plain for text whose line breaks are meant.
func PlainLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return strings.Join(lines, "\n")
}

// PlainJSON returns the same JSON value, spelled so that it is safe to print in a log.
func PlainJSON(data []byte) []byte { return []byte(PlainLines(string(data))) }
