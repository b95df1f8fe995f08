package secret

import (
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	// wholeLabel matches a label at the start of an argument. No shell will split what follows it.
	wholeLabel = regexp.MustCompile(`^([\w.-]+)(?:=|: *)`)
	scriptFlag = regexp.MustCompile(`^(?i:-[a-z]*c|/c|--?command)$`)
)

// PrecedesScript reports whether the word that follows this one in a command is a script, as it is after sh -c.
func PrecedesScript(word string) bool { return scriptFlag.MatchString(word) }

// inArgument returns the secrets in one word of a command, given the word before it.
func inArgument(previous, word string) []find {
	found := scan(word, shell)
	whole := find{span{len(word), len(word)}, 0}
	label := wholeLabel.FindStringSubmatch(word)
	switch {
	case strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !strings.HasPrefix(word, "-") && suggests(previous, likely):
		whole.from = 0
	case label == nil || !suggests(label[1], likely) || PrecedesScript(previous):
	// Only a password holds spaces. After a token they show that the word is a script.
	case !strings.Contains(word, " ") || word[0] == '-' || strings.Contains(strings.ToLower(label[1]), "pass"):
		whole.from = len(label[0])
	}
	if value := word[whole.from:]; !standsIn(value[len(scheme.FindString(value)):]) && !noSecret.MatchString(value) {
		found = append(found, whole)
	}
	return found
}

func (s *Set) addCommand(command []string) {
	previous := ""
	for _, word := range command {
		s.addFinds(word, inArgument(previous, word), s.addSure)
		previous = word
	}
}

// Suspect reports whether words seem to hold a secret, and so should not be written to a file that is
// shared. They are a command, or else one URL, one header as "Name: value" or one variable as NAME=value.
// A reference such as $TOKEN is no secret, but the value of such a variable of this process is.
func Suspect(words ...string) bool {
	known := Find(Sources{Inherited: os.Environ(), Command: words})
	return slices.ContainsFunc(words, func(word string) bool { return known.Redact(word) != word || suspectURL(word) })
}

func suspectURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return false
	}
	if _, hasPassword := u.User.Password(); !hasPassword && !standsIn(u.User.Username()) {
		return true // a token may stand in for the name
	}
	for name, values := range u.Query() {
		for _, value := range values {
			generated := len(value) >= minSecret && !wordLike.MatchString(value)
			if !standsIn(value) && (generated || suggests(name, mentions)) {
				return true
			}
		}
	}
	return false
}
