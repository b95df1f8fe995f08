package secret

import (
	"regexp"
	"slices"
	"strings"
)

// PrivateKey is a regular expression for a private key in PEM form, the one secret that spans lines.
const PrivateKey = `-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)`

// shapes match the secrets that are told by their look, or by what surrounds them. The secret is the first group.
var shapes = []*regexp.Regexp{
	regexp.MustCompile(`(` + PrivateKey + `)`),
	regexp.MustCompile(`\b(sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{8,}|whsec_\w{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|` +
		`(?:xox[a-z]|xapp)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}|pypi-AgE[\w-]{20,}|` +
		`(?:npm|hf|gsk|ntn|sbp|shpat|lin_api|dop_v1)_[A-Za-z0-9]{30,}|SG\.[\w-]{20,}\.[\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
	regexp.MustCompile(`(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})`),
	regexp.MustCompile(`Bearer +([\w.~+/=-]{8,})`),
	regexp.MustCompile(`(?i:authorization):? +(?i:basic|bearer|token) +([\w.~+/=-]{8,})`),
	regexp.MustCompile(`://[^\s/:@"]*:([^\s/"]+)@`),
	// People leave a slash unescaped in a URL's password. But digits and then a slash are a port and a path.
	regexp.MustCompile(`://[^\s/:@"]*:(\d*[^\s\d/"?][^\s"?,]*[^\s"?,/])@`),
	regexp.MustCompile(`\bcurl\b[^|;&\n]* (?:-u *|--user[ =])['"]?[^\s:'"]*:([^\s'"]+)`),
	regexp.MustCompile(`://([\w-]{20,})@`),                    // a token in place of the user's name
	regexp.MustCompile(`:([^\s:"]+)@(?:tcp|unix)\(`),          // MySQL, as Go spells it
	regexp.MustCompile(`jdbc:oracle:\w+:\w+/([^\s@"]+)@`),     // Oracle
	regexp.MustCompile(`[?&]sig=([\w%+/=-]{20,})`),            // a signed URL
	regexp.MustCompile(`(?i)[^\s;];\s?pwd=([^\s;/][^;\n"]*)`), // ODBC, where PWD is no folder
}

// find is a secret in a text.
type find struct {
	span
	lead int // where the words that introduce it begin
}

// scan returns the secrets that text spells out.
func scan(text string, as syntax) []find {
	found := labelled(text, as)
	for _, shape := range shapes {
		for _, m := range shape.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, find{span{m[2], m[3]}, m[0]})
		}
	}
	return slices.DeleteFunc(found, func(f find) bool { return standsIn(text[f.from:f.to]) })
}

// reference matches the start of a value that a shell, a client or a golden fills in.
var reference = regexp.MustCompile(`^\$([{(]|[A-Z_][A-Z0-9_]*\b|[a-z_][A-Za-z_]*\d?$|\d$)|^\{\{|^%\w+%$|^\w+=\$[{A-Z]`)

// standsIn reports whether value only takes the place of a secret.
func standsIn(value string) bool {
	return strings.Trim(value, "*•. ") == "" || value == Hidden || reference.MatchString(value)
}

// RedactShapes hides the secrets that can be told without knowing them: keys of well-known
// forms, passwords in connection strings, and values with a label such as "password:".
func RedactShapes(text string) string {
	var spans []span
	for _, f := range scan(text, prose) {
		spans = append(spans, f.span)
	}
	return hide(text, spans)
}

// Shapes returns what RedactShapes hides.
func Shapes(text string) []string {
	var values []string
	for _, f := range scan(text, prose) {
		values = append(values, text[f.from:f.to])
	}
	return values
}
