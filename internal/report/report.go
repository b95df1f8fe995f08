// Package report holds the verdict of a run, and writes it for people and programs.
package report

import (
	"bytes"
	"encoding/json"
)

// FormatVersion is the version of the JSON report. Members may be added without changing it.
const FormatVersion = 1

// Report is the verdict of a run.
type Report struct {
	FormatVersion int             `json:"formatVersion"`
	Server        Server          `json:"server"`
	Summary       Summary         `json:"summary"`
	Results       []Result        `json:"results"`
	Coverage      *Coverage       `json:"coverage,omitempty"`
	Clients       []ClientVerdict `json:"clients,omitempty"`
	ToolTokens    *ToolTokens     `json:"toolTokens,omitempty"`
	Advice        []Advice        `json:"advice,omitempty"`
	Stale         []string        `json:"stale,omitempty"`   // baseline entries that no longer apply
	Updated       []string        `json:"updated,omitempty"` // the goldens that were written
	Orphans       []string        `json:"orphans,omitempty"` // goldens that no scenario names
	Notes         []string        `json:"notes,omitempty"`
	Shard         *Shard          `json:"shard,omitempty"` // set if this is one part of a run
}

// Server says what was tested.
type Server struct {
	Name      string   `json:"name"`
	Version   string   `json:"version"`
	Transport string   `json:"transport"`
	Revisions []string `json:"revisions"` // those that were run
	Profile   string   `json:"profile,omitempty"`
}

// Summary counts the results by outcome.
type Summary struct {
	Pass  int `json:"pass"`
	Fail  int `json:"fail"`
	Warn  int `json:"warn"`
	Skip  int `json:"skip"`
	Known int `json:"known"`
	Error int `json:"error"`
}

// Outcome is the verdict on one result: "pass", "fail", "warn", "skip", "known" or "error".
type Outcome string

// The outcomes.
const (
	Pass  Outcome = "pass"
	Fail  Outcome = "fail"
	Warn  Outcome = "warn"
	Skip  Outcome = "skip"
	Known Outcome = "known" // every failure is in the baseline
	Error Outcome = "error" // the runner could not judge
)

// Result is one scenario, run in one revision.
type Result struct {
	Scenario  string  `json:"scenario"`
	Suite     string  `json:"suite"`
	Transport string  `json:"transport"`
	Revision  string  `json:"revision"`
	Outcome   Outcome `json:"outcome"`
	Reason    string  `json:"reason,omitempty"` // why it was skipped
	// Unfit says why a skip is to be expected: "elsewhere" if the scenario is for another revision,
	// transport or suite, and "absent" if it is built in and about something that the server does not have.
	Unfit    string    `json:"unfit,omitempty"`
	Findings []Finding `json:"findings"`
	File     string    `json:"file,omitempty"`
	Rerun    string    `json:"rerun,omitempty"` // a command that runs it alone
	Millis   int64     `json:"durationMs"`
	Printed  []Printed `json:"printed,omitempty"` // by the scenario's print lines
	// Trace holds the replies to a user's scenario, among what it printed. They are shown on request, and never stored.
	Trace []Printed `json:"-"`

	// These are set for the built-in scenarios of a role.
	Role    string `json:"role,omitempty"`
	Quality bool   `json:"quality,omitempty"` // it is about a quality, and not a law
	Lacks   bool   `json:"lacks,omitempty"`   // the server lacks that quality; unless the profile claims it, the outcome is a skip
}

// The values of Result.Unfit.
const (
	Elsewhere = "elsewhere"
	Absent    = "absent"
)

// Finding is one root cause.
type Finding struct {
	Rule     string   `json:"rule"`
	Level    string   `json:"level"`
	Message  string   `json:"message"`
	Outcome  Outcome  `json:"outcome"`
	Count    int      `json:"count"`          // how often it was seen in this revision
	Also     []string `json:"also,omitempty"` // some of its other messages
	Line     int      `json:"line,omitempty"`
	Sent     string   `json:"sent,omitempty"`
	Received string   `json:"received,omitempty"`
	Detail   string   `json:"detail,omitempty"` // a diff, or a program's output
	Stderr   string   `json:"stderr,omitempty"`
	Asks     string   `json:"asks,omitempty"`
	Why      string   `json:"why,omitempty"`
	Spec     string   `json:"spec,omitempty"`
	Known    string   `json:"known,omitempty"` // the baseline's reason

	Harm    string   `json:"harm,omitempty"`    // what it costs users: "exposure", "outage", "feature", "edge" or "formality"
	Clients []string `json:"clients,omitempty"` // those that are known to reject it, as --client names them
	Fix     string   `json:"fix,omitempty"`     // how to write it so that they do not
	SDK     string   `json:"sdk,omitempty"`     // the library whose default it is
	Setting string   `json:"setting,omitempty"` // how to change that default, if there is a way

	Transcript []Frame `json:"transcript,omitempty"` // what was on the wire around it
	Images     []Image `json:"images,omitempty"`     // for a golden whose images differ
}

// Image is a picture that goes with a finding.
type Image struct {
	Label    string `json:"label"` // "golden", "result" or "difference"
	MimeType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

// Printed is a value that a scenario has shown.
type Printed struct {
	Line  int    `json:"line"`
	Label string `json:"label"` // the command
	Text  string `json:"text"`
}

// Frame is one entry of a transcript: a message, an HTTP status or the end of a stream.
type Frame struct {
	Seq    int     `json:"seq"`  // its place in the conversation, from 1; a gap means that some are left out
	Millis float64 `json:"ms"`   // since the first one shown
	From   string  `json:"from"` // "client", "server", or "" for what happened to the connection
	Text   string  `json:"text"`
	Marked bool    `json:"marked,omitempty"` // the finding is about this one
}

// ExitCode is 1 if the server failed or the baseline is stale, else 2 if
// something could not be judged or nothing was, else 0. A shard may have nothing to judge.
func (r *Report) ExitCode() int {
	s := r.Summary
	switch {
	case s.Fail > 0 || len(r.Stale) > 0:
		return 1
	case s.Error > 0 || s.Pass+s.Warn+s.Known == 0 && r.Shard == nil || len(r.Server.Revisions) == 0:
		return 2
	}
	return 0
}

// Summarise counts results.
func Summarise(results []Result) Summary {
	var s Summary
	counters := map[Outcome]*int{Pass: &s.Pass, Fail: &s.Fail, Warn: &s.Warn, Skip: &s.Skip, Known: &s.Known, Error: &s.Error}
	for _, r := range results {
		*counters[r.Outcome]++
	}
	return s
}

// JSON returns the report as a JSON file.
func JSON(r *Report) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	_ = enc.Encode(r) // it holds only strings and numbers
	return out.Bytes()
}
