package secret

import (
	"regexp"
	"strings"
)

var (
	// keyShape matches the credentials that can be told by their look.
	keyShape = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)|\b(?:` +
		`sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{8,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|` +
		`(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|(?:npm|hf)_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`)
	// introduced matches those that are told by what precedes them, which is the first group.
	introduced = regexp.MustCompile(`(\bBearer +|(?i:authorization:? +(?:basic|bearer|token) +))[\w.~+/=-]{8,}|` +
		`((?i:password|passwd|secret|api[_-]?key|(?:access|auth|api)[_-]?token)=)[^\s&"']{4,}`)
	urlPassword = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/@]+@`)
	memberName  = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|secret|credentials?|authorization|cookie|token|(api|access|private|secret|auth)[_-]?key|^auth|^pwd)$`)
	pagingName  = regexp.MustCompile(`(?i)page|next|continu|progress|sync|resum`)
)

// Named reports whether a JSON member or a flag of this name is likely to hold a secret.
func Named(name string) bool { return memberName.MatchString(name) && !pagingName.MatchString(name) }

// RedactShapes hides bearer tokens, passwords in URLs and keys of well-known forms.
func RedactShapes(text string) string {
	text = keyShape.ReplaceAllLiteralString(text, Hidden)
	text = introduced.ReplaceAllString(text, "${1}${2}"+Hidden)
	return urlPassword.ReplaceAllString(text, "${1}"+Hidden+"@")
}

// InCommand returns, as NAME=value, the flags and assignments of a command whose names suggest a secret.
func InCommand(command []string) []string {
	var found []string
	for i, word := range command {
		name, value, joined := strings.Cut(word, "=")
		if !joined && strings.HasPrefix(word, "-") && i+1 < len(command) && !strings.HasPrefix(command[i+1], "-") {
			value = command[i+1]
		}
		if header, rest, ok := strings.Cut(word, ":"); ok && Named(header) {
			name, value = header, strings.TrimSpace(rest)
		}
		if value != "" && (Named(name) || strings.HasSuffix(strings.ToLower(name), "key") && secretName.MatchString(name)) {
			found = append(found, "secret="+value)
		}
	}
	return found
}
