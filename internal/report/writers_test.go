package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
)

// reportOf makes a report with one result for each outcome given.
func reportOf(outcomes ...Outcome) *Report {
	r := &Report{Server: Server{Name: "demo", Transport: "stdio", Revisions: []string{"2025-11-25"}}}
	for i, o := range outcomes {
		res := Result{Scenario: fmt.Sprintf("protocol/area%d/case-%d", i%2, i), Suite: "protocol", Transport: "stdio", Revision: "2025-11-25", Outcome: o, Millis: 250}
		switch o {
		case Skip:
			res.Reason = "it does not apply"
		case Pass:
		default:
			res.Findings = []Finding{{Rule: "jsonrpc.id-echo", Level: "MUST", Message: "a " + string(o), Outcome: o, Known: "it is old"}}
		}
		r.Results = append(r.Results, res)
	}
	r.Summary = Summarise(r.Results)
	return r
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"a::b # [c] é\t😀":     "a::b # [c] é\t😀",
		"\x1b[1m\u009b\u202e": `\u001b[1m\u009b\u202e`,
		"a\xff\n\uffff":       "a\ufffd" + `\u000a\uffff`,
		" \u00a0::error::x":   " \u00a0" + `:\u003aerror::x`,
		"\u200b:\u200b:x":     "\u200b:\u200b" + `\u003ax`,
		"{###[a] ##vso[b]":    `{###\u005ba] ##vso\u005bb]`,
	} {
		if got := Plain(text); got != want || Plain(got) != got {
			t.Errorf("Plain(%q) = %q; want %q, and no change a second time", text, got, want)
		}
		data, _ := json.Marshal(text)
		var back string
		if err := json.Unmarshal(PlainJSON(data), &back); err != nil || back != strings.ToValidUTF8(text, "\ufffd") {
			t.Errorf("PlainJSON made %q of %q (%v)", back, text, err)
		}
	}
}

func TestCIFormatsAreRedExactlyWhenTheStatusIs(t *testing.T) {
	stale := reportOf(Pass)
	stale.Stale = []string{"entry 1 no longer fails"}
	for name, r := range map[string]*Report{
		"green": reportOf(Pass, Warn, Known, Skip), "fail": reportOf(Pass, Fail), "error": reportOf(Pass, Error),
		"stale": stale, "all skipped": reportOf(Skip), "empty": reportOf(),
	} {
		red, junit := r.ExitCode() != 0, string(JUnit(r))
		if got := strings.Contains(junit, "<failure") || strings.Contains(junit, "<error"); got != red {
			t.Errorf("%s: status %d, but JUnit is\n%s", name, r.ExitCode(), junit)
		}
		if got := Annotations(r, "."); strings.Contains(got, "::error ") != red {
			t.Errorf("%s: status %d, but the annotations are %q", name, r.ExitCode(), got)
		}
	}
}

func TestJUnitCountsEachTransportApart(t *testing.T) {
	r := reportOf(Pass, Fail, Error, Warn, Known, Skip, Pass)
	r.Results[6].Transport, r.Results[6].Revision = "http", ""
	var got struct {
		Suites []struct {
			Name     string   `xml:"name,attr"`
			Tests    int      `xml:"tests,attr"`
			Failures int      `xml:"failures,attr"`
			Errors   int      `xml:"errors,attr"`
			Skipped  int      `xml:"skipped,attr"`
			Time     float64  `xml:"time,attr"`
			Output   []string `xml:"testcase>system-out"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal(JUnit(r), &got); err != nil {
		t.Fatal(err)
	}
	text := fmt.Sprint(got.Suites)
	for _, want := range []string{"{protocol (stdio, 2025-11-25) 6 1 1 2 1.5 [WARN ", "KNOWN ", "{protocol (http) 1 0 0 0 0.25 []}"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}

func TestGitHubsLimitsAreKept(t *testing.T) {
	outcomes := []Outcome{Warn}
	for range 25 {
		outcomes = append(outcomes, Fail)
	}
	r := reportOf(outcomes...)
	if got := Annotations(r, "."); strings.Count(got, "::error ") != 10 || !strings.Contains(got, "16 more errors") || strings.Count(got, "::warning ") != 1 {
		t.Errorf("the annotations are\n%s", got)
	}
	if got := JobSummary(r, 2000); len(got) > 2000 || !strings.Contains(got, "a fail") || strings.Contains(got, "a warn") || !strings.Contains(got, "more entries") {
		t.Errorf("the summary has %d bytes:\n%s", len(got), got)
	}
}
