package schema

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

// matches runs source on s. judged is false if the pattern is legal but not run.
func matches(source, s string) (matched, judged bool, err error) {
	m := new(meter)
	m.start(1)
	p, err := newPattern(source, m)
	if err != nil {
		return false, false, err
	}
	return p.MatchString(s), !m.guessed, nil
}

func TestPatternsMatchAsInJavaScript(t *testing.T) {
	for _, tt := range []struct{ source, yes, no string }{
		{`^(?!\.)(?=.*\d)\w+$`, "a1", "ab"},
		{`(?<=a)b`, "ab", "cb"},
		{`^\u0041\u{1F600}\uD83D\uDE00$`, "A😀😀", "A😀"},
		{`^[😀-😏]$`, "😁", "a"},
		{`^\p{Letter}\p{Script=Greek}\P{Lu}$`, "éβa", "éβA"},
		{`^[\w-.]+\-\@$`, "a-.-@", "a,-@"},
		{`^(?<quote>['"]).*\1$`, `'a'`, `'a"`},
		{`^(a)?b\1$`, "b", "ab"},
		{`^[^]$|[]`, "\n", "ab"},
		{`^a$`, "a", "a\n"},
		{`^.$`, "😀", "\u2028"},
		{`^\d\s$`, "1\ufeff", "٣ "},
		{`(?=a)a\b`, "aé", "ab"},
		{`^a{,2}]}$`, "a{,2}]}", "aa"},
		{`^a{1001}$`, strings.Repeat("a", 1001), "a"},
		{`^(a+)+$`, "aa", strings.Repeat("a", 100) + "!"},
	} {
		for s, want := range map[string]bool{tt.yes: true, tt.no: false} {
			if got, judged, err := matches(tt.source, s); got != want || !judged {
				t.Errorf("%s on %.20q: matched %v, judged %v, %v", tt.source, s, got, judged, err)
			}
		}
	}
}

func TestPatternsThatPassUnjudged(t *testing.T) {
	for _, source := range []string{
		`\p{Emoji}`, `(?<$a>x)\k<$a>`, `[\uD800-\uDBFF][\uDC00-\uDFFF]`, `\8\012`, `(?i:a)`, `(?:(a)|b)+\1`,
		`(?i)a`, `(?P<n>a)`, `a++`, `\Aa\z`, `[[:alpha:]]`,
	} {
		if _, judged, err := matches(source, "a"); judged || err != nil {
			t.Errorf("%s: judged %v, %v", source, judged, err)
		}
	}
}

func TestPatternsThatAreRefused(t *testing.T) {
	for _, source := range []string{`(`, `)`, `[a`, `[a-`, `a\`, `*.go`, `a**`, `^*`, `a{2,1}`, `[z-a]`, `(?<n`, `(?)`} {
		if _, _, err := translate(source); err == nil {
			t.Errorf("%s passed", source)
		}
	}
}

// askNode prints, for each pattern, whether it is legal at all and, if it is
// with the u flag, which subjects match.
const askNode = `
const { patterns, subjects } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const make = (source, flags) => { try { return new RegExp(source, flags); } catch { return null; } };
console.log(JSON.stringify(patterns.map((source) => {
	const re = make(source, "u");
	return { legal: Boolean(re || make(source, "")), matches: re && subjects.map((s) => re.test(s)) };
})));`

func TestPatternsAgreeWithNode(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("node is not on PATH")
	}
	pieces := strings.Fields(`a a b z 0 1 é 😀 😏 - - . ^ $ | * + ? ( ( ) ) ) [ [ [^ ] ] ] { } {2} {1,} {0,2} {2,1} , : < > \
		(?: (?= (?! (?<= (?<! (?<n> (a) (b)? [a-z] \k<n> \1 \2 \0 \01 \b \B \d \D \w \W \s \S \n \- \. \] \/ \c \cJ \x \x61
		\u \u0062 \u{61} \u{1F600} \uD83D \uDE00 \p \p{L} \P{Ll} \p{sc=Latin} \p{Emoji}`)
	subjects := []string{"", "a", "b", "aa", "ab", "ba", "abab", "A", "a\n", "0", "a 1", "-", "é", "éa", "😀", "]", "\u00a0"}
	random := rand.New(rand.NewPCG(1, 2))
	patterns := make([]string, 20_000)
	for i := range patterns {
		for range 1 + random.IntN(7) {
			patterns[i] += pieces[random.IntN(len(pieces))]
		}
		switch i % 4 {
		case 0:
			patterns[i] = "[" + patterns[i] + "]"
		case 1:
			patterns[i] = "^(?!zz)(?:" + patterns[i] + ")$" // The look-ahead selects the other engine.
		}
	}

	input, err := json.Marshal(map[string][]string{"patterns": patterns, "subjects": subjects})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), node, "-e", askNode)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []struct {
		Legal   bool
		Matches []bool
	}
	if err := json.Unmarshal(output, &verdicts); err != nil || len(verdicts) != len(patterns) {
		t.Fatalf("%d verdicts, %v", len(verdicts), err)
	}

	var compared, illegal, refused int
	for i, source := range patterns {
		m := new(meter)
		m.start(1)
		p, err := newPattern(source, m)
		if !verdicts[i].Legal {
			illegal++
		}
		if err != nil {
			refused++
			if verdicts[i].Legal {
				t.Errorf("%s is legal: %v", source, err)
			}
			continue
		}
		for j, want := range verdicts[i].Matches {
			if got := p.MatchString(subjects[j]); !m.guessed {
				compared++
				if got != want {
					t.Errorf("%s on %q: matched %v", source, subjects[j], got)
				}
			}
		}
	}
	t.Logf("refused %d of %d illegal patterns; compared %d matches", refused, illegal, compared)
	if refused < illegal*9/10 || compared < len(patterns) {
		t.Error("too much passed unjudged")
	}
}
