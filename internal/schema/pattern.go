package schema

import (
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// maxPatternBytes is the length of the longest pattern that is run.
const maxPatternBytes = 10_000

// A pattern is an ECMA-262 regular expression. One that is legal but cannot be
// run faithfully here never counts against a value.
type pattern struct {
	source string
	meter  *meter
	// engine is built on first use, since most schemas never meet a value.
	// It is nil for a pattern that cannot be run.
	engine func() func(string) bool
}

func newPattern(source string, m *meter) (jsonschema.Regexp, error) {
	expr, faithful, err := translate(source)
	if err != nil {
		return nil, err
	}
	p := &pattern{source: source, meter: m}
	p.engine = sync.OnceValue(func() func(string) bool {
		if !faithful || len(source) > maxPatternBytes {
			return nil
		}
		return p.build(expr)
	})
	return p, nil
}

// build prefers Go's engine, which cannot backtrack and so gives a verdict even
// on a pattern such as (a+)+$. Look-arounds and back-references need regexp2.
func (p *pattern) build(expr string) func(string) bool {
	if re, err := regexp.Compile(expr); err == nil {
		return func(s string) bool { return re.MatchReader(meteredReader{strings.NewReader(s), p.meter}) }
	}
	// In regexp2 a word boundary knows every script; in ECMA-262 only ASCII.
	const w = "[" + wordChars + "]"
	expr = strings.NewReplacer(
		`\b`, "(?:(?<="+w+")(?!"+w+")|(?<!"+w+")(?="+w+"))",
		`\B`, "(?:(?<="+w+")(?="+w+")|(?<!"+w+")(?!"+w+"))",
	).Replace(expr)
	re, err := regexp2.Compile(expr, regexp2.None)
	if err != nil {
		return nil
	}
	re.MatchTimeout = maxMatchTime
	return func(s string) bool {
		matched, err := re.MatchString(s)
		if err != nil {
			p.meter.stop("matching " + phrase.Value(p.source) + " takes more than " + maxMatchTime.String())
		}
		return matched
	}
}

func (p *pattern) String() string { return p.source }

// MatchString reports whether s contains a match.
func (p *pattern) MatchString(s string) bool {
	if p.meter.spent() {
		return false
	}
	if match := p.engine(); match != nil {
		return match(s)
	}
	p.meter.guessed = true
	return p.meter.guess
}

// A meteredReader ends early once the meter is spent, which stops a match.
type meteredReader struct {
	text  *strings.Reader
	meter *meter
}

func (r meteredReader) ReadRune() (rune, int, error) {
	// Looking at the clock costs more than a step of the match.
	if r.text.Len()%256 < 4 && r.meter.spent() {
		return 0, 0, io.EOF
	}
	return r.text.ReadRune()
}
