package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped    int             `xml:"skipped,attr"` // the schemas allow it here, but not on the root
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Time    seconds      `xml:"time,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int          `xml:"line,attr,omitempty"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// seconds is a number of milliseconds that is written in seconds.
type seconds int64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)/1000), nil }

// JUnit returns the report as JUnit XML. It has a failure or an error whenever the exit status is not 0.
func JUnit(r *Report) []byte {
	run := junitRun{Name: "MCP conformance"}
	suites := map[string]*junitSuite{}
	add := func(name string, c junitCase) {
		s := suites[name]
		if s == nil {
			s = &junitSuite{Name: Plain(name), Properties: []junitProperty{{"server", Plain(serverName(r.Server))}}}
			if lines := r.Coverage.Lines(); lines != nil {
				s.Properties = append(s.Properties, junitProperty{"coverage", Plain(strings.Join(lines, "; "))})
			}
			suites[name], run.Suites = s, append(run.Suites, s)
		}
		s.Cases = append(s.Cases, c)
		s.count(c)
		run.count(c)
		if c.Skipped != nil {
			s.Skipped++
		}
	}
	for _, res := range r.Results {
		name := res.Suite
		if where := listed(res.Transport, res.Revision); where != "" {
			name += " (" + where + ")"
		}
		add(name, junitCaseOf(res))
	}
	for _, stale := range r.Stale {
		text := Plain(stale)
		add("baseline", junitCase{Name: text, Class: "baseline", Failure: &junitDetail{text, "stale", text}})
	}
	if v := verdictOf(r); v.Outcome != Pass && run.Failures+run.Errors == 0 {
		add("verdict", junitCase{Name: v.Words, Class: "verdict", Error: &junitDetail{v.Meaning, "no-verdict", tally(r.Summary)}})
	}
	data, _ := xml.MarshalIndent(run, "", "  ") // it holds only strings and numbers
	return slices.Concat([]byte(xml.Header), data, []byte("\n"))
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	n.Time += c.Time
	if c.Failure != nil {
		n.Failures++
	}
	if c.Error != nil {
		n.Errors++
	}
}

func junitCaseOf(res Result) junitCase {
	// Readers tell cases apart by class and name alone, and Jenkins splits a class at its dots.
	class := strings.ReplaceAll(listed(res.Suite, res.Transport, res.Revision), ", ", ".")
	c := junitCase{Name: Plain(res.Scenario), Class: Plain(class), Time: seconds(res.Millis), File: Plain(filepath.ToSlash(ownFile(res)))}
	var gravest Finding
	var texts []string
	for i, e := range gravestFirst(res) {
		texts = append(texts, e.text())
		if i == 0 {
			gravest = e.finding
		}
	}
	if c.File != "" {
		c.Line = gravest.Line
	}
	detail := &junitDetail{Plain(cmp.Or(gravest.Message, res.Reason)), Plain(gravest.Rule), strings.Join(texts, "\n\n")}
	switch res.Outcome {
	case Fail:
		c.Failure = detail
	case Error:
		c.Error = detail
	case Skip:
		c.Skipped = &junitDetail{Message: Plain(res.Reason)}
	case Known:
		c.Skipped, c.Output = &junitDetail{Message: Plain("known failure: " + gravest.Known)}, detail.Text
	default:
		c.Output = detail.Text
	}
	return c
}
