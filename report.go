package mcpconform

import (
	"encoding/json"

	"github.com/mcpconform/mcpconform/internal/report"
)

// Report is the verdict of a run. Marshalled as JSON, it is what --json writes.
type Report struct {
	FormatVersion int             `json:"formatVersion"` // of the JSON form; members may be added without changing it
	Server        Server          `json:"server"`
	Summary       Summary         `json:"summary"`
	Results       []Result        `json:"results"`
	Coverage      *Coverage       `json:"coverage,omitempty"`   // nil if the server lists no tools
	Clients       []ClientVerdict `json:"clients,omitempty"`    // whether the server works in each; nil if its tools could not be read
	ToolTokens    *ToolTokens     `json:"toolTokens,omitempty"` // nil if the server lists no tools
	Advice        []Advice        `json:"advice,omitempty"`     // it has no part in the verdict
	Stale         []string        `json:"stale,omitempty"`      // baseline entries that no longer apply
	Updated       []string        `json:"updated,omitempty"`    // the goldens, locks and baselines that were written
	Orphans       []string        `json:"orphans,omitempty"`    // goldens that no scenario names
	Notes         []string        `json:"notes,omitempty"`      // remarks that do not change the verdict
	Shard         *Shard          `json:"shard,omitempty"`      // set if this is one part of a run
}

// ExitCode sums up the report as the conformance command does. It is 1 if the server
// failed or the baseline is stale, else 2 if something could not be judged or nothing was, else 0.
func (r *Report) ExitCode() int {
	verdict := report.Report{Server: report.Server(r.Server), Summary: report.Summary(r.Summary), Stale: r.Stale}
	if r.Shard != nil {
		verdict.Shard = &report.Shard{}
	}
	return verdict.ExitCode()
}

// Server says what was tested.
type Server struct {
	Name      string   `json:"name"`      // as the server gives it
	Version   string   `json:"version"`   // as the server gives it
	Transport string   `json:"transport"` // "stdio", "http" or "sse"
	Revisions []string `json:"revisions"` // those that were run, newest first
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

// Coverage says which of the listed tools, and of their arguments, the run has used.
type Coverage struct {
	Tools []ToolCoverage `json:"tools"`
}

// ToolCoverage is the coverage of one tool. Only arguments at the top of its schema count.
type ToolCoverage struct {
	Name   string   `json:"name"`
	Called bool     `json:"called"`
	Sent   []string `json:"sent"`   // the arguments that some call had
	Unsent []string `json:"unsent"` // the others
}

// ClientVerdict says whether the server works in one client, as far as is known.
type ClientVerdict struct {
	Client   string     `json:"client"` // "claude", "openai", "gemini", "cursor" or "vscode"
	Works    bool       `json:"works"`
	Problems []Obstacle `json:"problems"` // the gravest first
}

// Obstacle is one rule that the server breaks, and what a client does about that.
type Obstacle struct {
	Effect string   `json:"effect"` // "connection", "request", "protocol", "dropped", "calls" or "altered"
	Rule   string   `json:"rule"`
	Tools  []string `json:"tools,omitempty"` // those that break the rule
}

// ToolTokens says how much of a model's context the list of tools takes.
type ToolTokens struct {
	Total  int        `json:"total"`
	Method string     `json:"method"` // counts can be compared only if this is the same
	Tools  []ToolCost `json:"tools"`  // the costliest first
}

// ToolCost is the share of one tool.
type ToolCost struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// Advice is something that would make the tools easier to use.
type Advice struct {
	Rule  string   `json:"rule"`
	Lack  string   `json:"lack"`  // such as "a title"
	Tools []string `json:"tools"` // those that lack it
}

// Outcome is the verdict on a result or a finding.
type Outcome string

// The outcomes.
const (
	Pass  Outcome = "pass"
	Fail  Outcome = "fail"  // the server is at fault
	Warn  Outcome = "warn"  // it departs from a recommendation, which fails only with Config.Strict
	Skip  Outcome = "skip"  // the scenario does not apply, or could not look
	Known Outcome = "known" // every failure is in the baseline
	Error Outcome = "error" // the runner could not judge
)

// Result is one scenario, run in one revision.
type Result struct {
	Scenario  string  `json:"scenario"` // such as "protocol/jsonrpc/id-types"
	Suite     string  `json:"suite"`
	Transport string  `json:"transport"`
	Revision  string  `json:"revision"`
	Outcome   Outcome `json:"outcome"`          // the gravest of its findings' outcomes
	Reason    string  `json:"reason,omitempty"` // why it was skipped
	// Unfit says why a skip is to be expected: "elsewhere" if the scenario is for another revision,
	// transport or suite, and "absent" if it is built in and about something that the server does not have.
	Unfit    string    `json:"unfit,omitempty"`
	Findings []Finding `json:"findings"`
	File     string    `json:"file,omitempty"`  // the scenario's
	Rerun    string    `json:"rerun,omitempty"` // a command that runs it alone
	Millis   int64     `json:"durationMs"`
	Printed  []Printed `json:"printed,omitempty"` // by the scenario's print lines

	// These are set for the built-in scenarios of a role.
	Role    string `json:"role,omitempty"`
	Quality bool   `json:"quality,omitempty"` // it is about a quality, and not a law
	Lacks   bool   `json:"lacks,omitempty"`   // the server lacks that quality; unless the profile claims it, the outcome is a skip
}

// Finding is one fault. However many scenarios meet it, it is reported once in each revision.
type Finding struct {
	Rule     string   `json:"rule"`    // an id that conformance explain knows, such as "jsonrpc.id-echo"
	Level    string   `json:"level"`   // the rule's, such as "MUST" or "SHOULD"
	Message  string   `json:"message"` // what was found
	Outcome  Outcome  `json:"outcome"`
	Count    int      `json:"count"`              // how often it was seen in this revision
	Also     []string `json:"also,omitempty"`     // some of its other messages
	Line     int      `json:"line,omitempty"`     // in the scenario's file
	Sent     string   `json:"sent,omitempty"`     // the request that showed it
	Received string   `json:"received,omitempty"` // what came back
	Detail   string   `json:"detail,omitempty"`   // a diff, or a program's output
	Stderr   string   `json:"stderr,omitempty"`   // the end of the server's
	Asks     string   `json:"asks,omitempty"`     // what the rule requires
	Why      string   `json:"why,omitempty"`      // what breaking it costs
	Spec     string   `json:"spec,omitempty"`     // the address of the rule's source
	Known    string   `json:"known,omitempty"`    // the baseline's reason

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

// Shard says which part of a run a report is: Index of Count. Its other fields
// serve conformance report, which merges the parts.
type Shard struct {
	Index    int            `json:"index"`
	Count    int            `json:"count"`
	Plan     string         `json:"plan"`
	Attempts []attempt      `json:"attempts"`
	Seen     []int          `json:"seen,omitempty"`
	Unseen   map[int]string `json:"unseen,omitempty"`
}

// Note returns a sentence that warns against taking the part for the whole.
func (s *Shard) Note() string { return (&report.Shard{Index: s.Index, Count: s.Count}).Note() }

type attempt struct {
	Result    Result     `json:"result"`
	Order     int        `json:"order"`
	Rules     []string   `json:"rules,omitempty"`
	Stopped   bool       `json:"stopped,omitempty"`
	Sightings []sighting `json:"sightings,omitempty"`
}

type sighting struct {
	Root     string   `json:"root"`
	First    Finding  `json:"first"`
	Messages []string `json:"messages"`
	Events   int      `json:"events"`
	Standing []string `json:"standing,omitempty"`
}

// publish copies the runner's own report, which may be nil. The types above are not aliases of
// its types, because go doc would then show no field. A test holds the two to one JSON form.
func publish(rep *report.Report) *Report {
	var public *Report
	_ = json.Unmarshal(report.JSON(rep), &public) // the two have the same shape
	return public
}
