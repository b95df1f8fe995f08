package secret

import (
	"regexp"
	"slices"
	"strings"
)

// grade is how strongly a name suggests that its value is a secret. What is enough depends on where the
// name stands: a variable called KEY is most likely a credential, and a JSON member called key is not.
type grade int

const (
	plain     grade = iota
	lookalike       // it has a word for a secret, but means something else: max_tokens, TOKEN_FILE
	mentions        // it has such a word: SECRET_KEY_BASE. Enough for a variable, a header or a URL's query
	likely          // it ends in one that has other meanings too: --key. Enough in a command
	sure            // it ends in one that has none: clientSecret. Enough anywhere
)

// stems are in every name that is not plain. Most names have none, and are spared the patterns below.
var stems = strings.Fields("token secret pass pw pat cred cookie auth key")

// These match a name once it is in small letters, with _ between its words.
var (
	secretWord = regexp.MustCompile(`token|secret|passw|passphrase|passcode|credential|cookie|authorization$|` +
		`(^|_|api)key(_|$)|(^|_)(pass|pwd|pw|pat|creds)(_|$)|(^|_)auth$`)
	sureEnding = regexp.MustCompile(`(passw(or)?d|pass_?phrase|passcode|secret|credentials?|authorization|cookie|token|^auth|^pwd|` +
		`(api|access|private|secret|auth|account|signing|encryption|master|license)_?key|_(pass|pwd|pw|pat)|` +
		`(db|pg|ssh|sql|smtp|ftp|mail|user|admin|root|key|store)(pass|pwd))$`)
	likelyEnding = regexp.MustCompile(`(^|_)(key|pass|pwd|pw|pat|creds)$`)
	otherMeaning = regexp.MustCompile(`tokeni[sz]|secretar|pass_(through|thru|rate)|^_?(no|skip|disable|require|ask)_|` +
		`_(file|path|dir|type|mode|limit|count|length|size|ttl|timeout|expiry|budget|enabled)$|` +
		`(^|_)(max|min|num|total|input|output|prompt|completion|thinking|context)_(\w+_)?tokens|` +
		`^_?((next|prev|previous|new|start|page|paging|pagination|continuation|continue|progress|sync|resume|resumption)_?)+token$`)
	pagingToken = regexp.MustCompile(`(page|pagination|next|continu|progress|sync|resum)\w*token$`)
	accessToken = regexp.MustCompile(`(access|auth|api|refresh|session)_?token$`)

	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	wordGap   = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

func gradeOf(name string) grade {
	if name == "PWD" { // the shell's working directory
		return lookalike
	}
	lowered := strings.ToLower(name)
	if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lowered, stem) }) {
		return plain
	}
	words := strings.ToLower(wordGap.ReplaceAllString(wordStart.ReplaceAllString(name, "${1}_$2"), "_"))
	words = strings.TrimRight(words, "_0123456789")
	isSure := sureEnding.MatchString(words)
	switch {
	case !isSure && !secretWord.MatchString(words):
		return plain
	case otherMeaning.MatchString(words):
		return lookalike
	case isSure && (!pagingToken.MatchString(words) || accessToken.MatchString(words)):
		return sure
	case isSure || likelyEnding.MatchString(words):
		return likely
	}
	return mentions
}

// suggests reports whether a name has at least the grade enough. One that is spelled like a variable,
// such as STRIPE_KEY, is taken for one wherever it stands.
func suggests(name string, enough grade) bool {
	if strings.Contains(name, "_") && name == strings.ToUpper(name) {
		enough = min(enough, mentions)
	}
	return gradeOf(name) >= enough
}

// Named reports whether a JSON member of this name is likely to hold a secret.
func Named(name string) bool { return suggests(name, sure) }

var (
	spokenName = regexp.MustCompile(`(?i)\b(pass ?(word|phrase|code)|secret|credentials?|token|pin|t?otp|cvv|cvc|` +
		`(api|access|private|license) key|(verification|security|recovery|one-time|2fa|mfa) code)\b`)
	promptEnd   = regexp.MustCompile(`[:?>›»] *$`)
	colourCodes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)
)

// Limits on what is taken for a prompt.
const (
	maxPrompt      = 300 // bytes
	maxStatusLines = 3   // that a tool may add below a program's output
)

// SpokenOf reports whether words for a person, such as the title of a field, speak of a secret.
func SpokenOf(words string) bool { return spokenName.MatchString(words) }

// EndsInPrompt reports whether a program's output ends by asking for a secret.
func EndsInPrompt(output string) bool {
	for range maxStatusLines + 1 {
		output = strings.TrimRight(output, " \r\n")
		start := strings.LastIndexAny(output, "\r\n") + 1
		line := colourCodes.ReplaceAllString(output[start:], "")
		if len(line) <= maxPrompt && promptEnd.MatchString(line) && SpokenOf(line) {
			return true
		}
		output = output[:start]
	}
	return false
}
