package secret

import (
	"regexp"
	"strings"
)

// syntax says how a text is read.
type syntax int

const (
	prose syntax = iota // anything that a server says, or that a variable holds
	shell               // a word of a command, which may be a whole script
)

// Limits on a label and its value, in bytes. They keep the search linear.
const (
	maxLabel = 100
	maxValue = 4096
)

var (
	// These three match a label up to where its value starts. The name is the first group.
	assignment = regexp.MustCompile(`([A-Za-z_-][\w.-]*)(?:\\*["']\]?|\*\*)?(?:[ \t]*(?::=|=>|:(?:\*\*)?)[ \t]*|[ \t]+=[ \t]*|=)`)
	flag       = regexp.MustCompile(`(?:^|\s)(--?[A-Za-z][\w-]*)[ \t]+`)
	element    = regexp.MustCompile(`<([A-Za-z][\w.-]*)>`)

	wordBefore = regexp.MustCompile(`[A-Za-z]+ $`)
	lineStart  = regexp.MustCompile(`(^|\n)[ \t]*(- )?$`)
	scheme     = regexp.MustCompile(`^(?i:bearer|basic|token) +`)
	quoted     = regexp.MustCompile(`^(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|\\+"(.*?)\\+")`)

	// These match where a value without quotes ends.
	endOfWord      = regexp.MustCompile(`[,;.)}]*(\s|$|\\[nr"]|["'])|[&;,][\w.-]+=`)
	endOfShellWord = regexp.MustCompile(`[\s"';&|)]|$`)
	endOfField     = regexp.MustCompile(`[;\n"]|$`)
	endOfElement   = regexp.MustCompile(`[<\n]|$`)
	endOfLine      = regexp.MustCompile(`,?[ \t]*(\r|\n|$)|, | #| [\w-]+[:=]`)
	endOfCookies   = regexp.MustCompile(`[\r\n"']|$`)

	// noSecret matches what follows a label in code, in documentation and in messages.
	noSecret = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|0|1|null|nil|none|undefined|str|string|int|number|bool|boolean|` +
		`required|optional|missing|invalid|expired|not|the|an?)$|^(//|[=:|>{\[,)}\]]$|[=:]|<.*>$|[\w.]+[(\[]|(self|this|process|os|config|env|args)\.)`)
)

// labelled finds the values whose labels suggest a secret, as in password: x, TOKEN=x and --api-key x.
func labelled(text string, as syntax) []find {
	var found []find
	for _, label := range []*regexp.Regexp{assignment, flag, element} {
		done := 0 // the end of the last value
		for _, m := range label.FindAllStringSubmatchIndex(text, -1) {
			before, name := text[max(0, m[2]-maxLabel):m[2]], text[m[2]:m[3]]
			inPath := strings.HasSuffix(before, "/") && text[m[3]] == ':' // a folder in a list, or the user in a URL
			if m[1] < done || len(name) > maxLabel || inPath || !introducesSecret(before, name, as) {
				continue
			}
			rest := text[m[1]:min(len(text), m[1]+maxValue)]
			if label == flag && strings.HasPrefix(rest, "-") {
				continue
			}
			value := valueAt(rest, endOfValue(before, name, text[m[3]:m[1]], as))
			if value.to > value.from {
				found = append(found, find{span{m[1] + value.from, m[1] + value.to}, m[2]})
				done = m[1] + value.to
			}
		}
	}
	return found
}

func introducesSecret(before, name string, as syntax) bool {
	switch {
	case as == shell:
		return suggests(name, likely)
	case strings.EqualFold(name, "key"), strings.EqualFold(name, "token"): // as in "API key" and "page token"
		return Named(wordBefore.FindString(before) + name)
	}
	return Named(name)
}

// endOfValue returns the pattern that ends a value without quotes. The operator stands between the name and the value.
func endOfValue(before, name, operator string, as syntax) *regexp.Regexp {
	switch {
	case operator == ">":
		return endOfElement
	case strings.HasSuffix(strings.ToLower(name), "cookie") && strings.HasPrefix(operator, ":"):
		return endOfCookies
	case as == shell:
		return endOfShellWord
	case operator == "=" && strings.HasSuffix(before, ";"): // a connection string
		return endOfField
	case strings.HasSuffix(operator, " ") && name[0] != '-' && lineStart.MatchString(before): // YAML or INI
		return endOfLine
	}
	return endOfWord
}

// valueAt returns where the value at the start of text is, without its quotes or its scheme. It is empty if that is no secret.
func valueAt(text string, end *regexp.Regexp) span {
	if m := quoted.FindStringSubmatchIndex(text); m != nil {
		from, to := max(m[2], m[4], m[6]), max(m[3], m[5], m[7])
		if strings.IndexAny(text[from:to], ",)}]") == 0 { // the first quote closed a text that ends in a label
			return span{}
		}
		return span{from + len(scheme.FindString(text[from:to])), to}
	}
	from := len(scheme.FindString(text))
	to := from + end.FindStringIndex(text[from:])[0] // each pattern matches at the end
	if noSecret.MatchString(text[from:to]) || strings.IndexAny(text, `"'`) == 0 {
		return span{}
	}
	return span{from, to}
}
