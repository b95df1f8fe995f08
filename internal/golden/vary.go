package golden

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// What a golden holds in place of values that vary.
const (
	timePlaceholder     = "$TIME"
	durationPlaceholder = "$DURATION"
	idPlaceholder       = "$ID"
)

const (
	maxRandom = 256 // bytes of an id
	// MaxText is the longest text that is masked. A golden holds the digest of a longer one, which nobody would read.
	MaxText = 256 << 10
)

// FileName is a regular expression for one name in a path.
const FileName = `[\w.-]*\w`

const durationForm = `(?:\d+h)?(?:\d+m ?)?\d+(?:\.\d+)?(?: ?(?:[nµum]s|milliseconds?|secs?|seconds?)|s)\b`

var (
	durations = regexp.MustCompile(`\b` + durationForm)
	// Token matches a word that may be an id.
	Token       = regexp.MustCompile(`[A-Za-z0-9][\w-]*`)
	uuid        = regexp.MustCompile(`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	digest      = regexp.MustCompile(`^(?:[[:xdigit:]]{40}|[[:xdigit:]]{64})$`)
	hexOrStamp  = regexp.MustCompile(`(?:^|[_-])(?:[[:xdigit:]]{12,}|[A-Z0-9]{20,}|1[6-9]\d{8})(?:$|[_-])`)
	labelled    = regexp.MustCompile(`(?i)(\bpid[:= ] ?)\d+|(\b(?:request|trace|session|job|task|run)?[ _]?id[:=] ?)[\w-]{3,}\d[\w-]{2,}`)
	tempName    = regexp.MustCompile(`(\$TMP[/\\])` + FileName)
	wordBreak   = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	timeKey     = regexp.MustCompile(`_at$|(^|_)([acm]?time|timestamp|ts|now|created|modified|updated|accessed|birthtime|expires)$`)
	durationKey = regexp.MustCompile(`(^|_)(took|elapsed|duration|latency|uptime|runtime)(_|$)|_(ms|millis|ns|us)$`)
	settingKey  = regexp.MustCompile(`timeout|limit|max|min_|interval|ttl`)
	idKey       = regexp.MustCompile(`(^|_)(p?ids?|uuid|guid|cursor|token|handle|nonce|session|job|ticket)$`)
)

func snakeCase(key string) string {
	return strings.ReplaceAll(strings.ToLower(wordBreak.ReplaceAllString(key, "${1}_$2")), "-", "_")
}

// IDKey reports whether a member of this name is likely to hold an id.
func IDKey(key string) bool { return idKey.MatchString(snakeCase(key)) }

func pidKey(name string) bool { return name == "pid" || strings.HasSuffix(name, "_pid") }

// Random reports whether a word looks randomly generated. A SHA-1 or SHA-256 digest does not count: it
// follows from the content, so a test should notice when it changes.
func Random(word string) bool {
	if len(word) < 12 || len(word) > maxRandom || digest.MatchString(word) {
		return false
	}
	if uuid.MatchString(word) || hexOrStamp.MatchString(word) && strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsFunc(word, unicode.IsDigit) {
		return true
	}
	// Names change between small letters, capitals and digits once a word; random text does so all the time.
	changes, last := 0, 0
	for _, r := range word {
		kind := 0
		switch {
		case unicode.IsDigit(r):
			kind = 1
		case unicode.IsUpper(r):
			kind = 2
		case unicode.IsLower(r):
			kind = 3
		}
		if kind != last && kind != 0 && last != 0 && (last != 2 || kind != 3) {
			changes++
		}
		last = kind
	}
	return changes >= 4 && changes*4 >= len(word) && (changes*3 >= len(word) || strings.ContainsFunc(word, unicode.IsDigit))
}

// maskByKind replaces a time, a duration, an id or a secret with its placeholder. It goes by the look
// of the value and by key, the name of the member that holds it.
func maskByKind(key string, leaf any) any {
	name := snakeCase(key)
	switch v := leaf.(type) {
	case json.Number:
		switch {
		case durationKey.MatchString(name) && !settingKey.MatchString(name):
			return durationPlaceholder
		case timeKey.MatchString(name), numericTime(v.String()) != anyNumber && !strings.Contains(name, "size") && !strings.Contains(name, "bytes"):
			return numericTime(v.String())
		case pidKey(name):
			return idPlaceholder
		case secret.Named(key) && len(v) >= secret.MinNamed:
			return secret.Hidden
		}
	case string:
		switch {
		case v == "":
			return v
		case len(v) > MaxText:
			return fmt.Sprintf("%d bytes with the SHA-256 %x", len(v), sha256.Sum256([]byte(v)))
		case secret.Named(key) && !strings.HasPrefix(v, "$"):
			return secret.Hidden
		case idKey.MatchString(name) && opaqueID(v):
			return idPlaceholder
		}
		return maskText(v)
	}
	return leaf
}

var (
	hexID   = regexp.MustCompile(`(?:^|[_-])[[:xdigit:]]{8,}$`)
	run     = regexp.MustCompile(`[\w+/-]{12,}={0,2}`)
	encoded = regexp.MustCompile(`^[A-Za-z0-9+/]+={0,2}$`)
	opaque  = regexp.MustCompile(`^\w[\w+/-]{15,255}={0,2}$`)
)

// opaqueID reports whether the value of a member that is named as an id says nothing to a reader.
func opaqueID(v string) bool {
	return hexID.MatchString(v) && Token.FindString(v) == v ||
		opaque.MatchString(v) && strings.ContainsFunc(v, unicode.IsUpper) && strings.ContainsFunc(v, unicode.IsLower) && Random(v)
}

// maskRandomWords masks the ids in a run of words and slashes, which may be a path or base64.
func maskRandomWords(text string) string {
	if encoded.MatchString(text) {
		if len(text) > maxRandom { // content, such as an image
			return text
		}
		if strings.ContainsAny(text, "+=") && Random(text) {
			return idPlaceholder
		}
	}
	return Token.ReplaceAllStringFunc(text, func(word string) string {
		if Random(word) {
			return idPlaceholder
		}
		return word
	})
}

func maskText(text string) string {
	text = run.ReplaceAllStringFunc(secret.RedactShapes(text), maskRandomWords)
	text = tempName.ReplaceAllString(text, "${1}$"+idPlaceholder)
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	text = labelled.ReplaceAllString(text, "${1}${2}$"+idPlaceholder)
	return durations.ReplaceAllLiteralString(maskTimes(text), durationPlaceholder)
}

// Unfold decodes text that holds a JSON object or array. It returns nil for any other text.
func Unfold(text string) any {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	v, err := jsonval.Decode([]byte(text))
	if err != nil {
		return nil
	}
	return jsonval.Canonical(v)
}
