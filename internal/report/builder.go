package report

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// Execution is what came of one scenario in one revision, or of anything else
// that gets a result of its own, such as the fuzzing of one tool.
type Execution struct {
	Scenario string
	Suite    string
	File     string
	Order    int      // the scenario's place among all scenarios
	Rules    []string // those that the scenario is about
	Builtin  bool     // a fault that several built-in scenarios meet is reported by only one

	Role    string // set for the built-in scenarios of a role
	Quality bool
	Lacks   bool

	Revision  spec.Revision
	Transport spec.Transport

	Findings []session.Finding
	Shown    []session.Shown
	Skip     string // why it was skipped
	Unfit    string // as in Result
	Stopped  bool   // a finding ended it early
	Took     time.Duration
	Repeat   config.Repeat // for the rerun line
}

// Excuse is the entry of a baseline that a finding matches.
type Excuse struct {
	Number int
	Reason string
}

// An Excuser returns the excuse for a finding, or nil if it is not a known failure.
type Excuser func(*Execution, session.Finding) *Excuse

// Builder collects what a command finds, and makes a report of it. Secrets are taken
// out at the end, so that one which became known late is hidden everywhere.
type Builder struct {
	settings *config.Settings
	server   Server
	coverage *Coverage
	assessed []*session.Facts
	tokens   *ToolTokens
	advice   []Advice

	mu         sync.Mutex
	notes      []string
	executions []*Execution
}

// NewBuilder returns an empty builder.
func NewBuilder(settings *config.Settings) *Builder {
	b := &Builder{settings: settings, server: Server{Revisions: []string{}}}
	if unreached := settings.Unreached(); unreached != "" {
		b.Note("%s", unreached)
	}
	b.notes = append(b.notes, settings.ClientNotes()...)
	return b
}

// Note adds a remark to the report. Repeats are left out.
func (b *Builder) Note(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

// Add adds executions, whose results will stand in this order.
func (b *Builder) Add(executions ...*Execution) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.executions = append(b.executions, executions...)
}

// Executions returns those that have been added.
func (b *Builder) Executions() []*Execution {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.executions)
}

// Detected records what detection found, also if it failed.
func (b *Builder) Detected(found *detect.Result) {
	b.server.Transport = string(found.Transport)
	if len(found.Revisions) > 0 {
		b.server.Name = found.Revisions[0].Name
		b.server.Version = found.Revisions[0].Version
	}
	for _, note := range found.Notes {
		b.Note("%s", note)
	}
	if f := found.Failure; f != nil {
		b.Add(b.outsideScenarios(Handshake, f.Revision, f.Findings...))
	}
}

// Running records the revisions that are about to be run.
func (b *Builder) Running(revisions []*session.Facts) {
	for _, facts := range revisions {
		b.server.Revisions = append(b.server.Revisions, string(facts.Revision))
	}
}

// SetProfile records the profile that is in use, which may be nil.
func (b *Builder) SetProfile(p *profile.Profile) {
	if p != nil {
		b.server.Profile = p.Name
	}
}

// AddError adds the result for an error that kept the server from being judged.
func (b *Builder) AddError(err error) {
	name := Handshake
	if errors.Is(err, config.ErrInterrupted) {
		name = Interrupted
	}
	b.Add(b.outsideScenarios(name, "", session.Trouble(b.settings.Rules, err)))
}

func (b *Builder) outsideScenarios(name string, rev spec.Revision, findings ...session.Finding) *Execution {
	return &Execution{
		Scenario: name, Suite: "protocol", Revision: rev, Transport: spec.Transport(b.server.Transport),
		Findings: findings, Repeat: config.Repeat{Command: []string{"run"}},
	}
}

// rootVersion changes whenever root causes are told apart in a new way. Shards
// that differ in it are not merged, since one fault would be counted twice.
const rootVersion = 3

// Finish makes the report. shard is nil for a whole run.
func (b *Builder) Finish(excuse Excuser, shard *Shard) *Report {
	secrets := b.settings.Secrets
	r := &Report{FormatVersion: FormatVersion, Server: b.server, Coverage: b.coverage, Clients: b.clientVerdicts(), ToolTokens: b.tokens, Advice: b.advice}
	r.Server.Name = secrets.Clean(b.server.Name, MaxName)
	r.Server.Version = secrets.Clean(b.server.Version, MaxName)
	attempts := []Attempt{}
	for _, e := range b.executions {
		attempts = append(attempts, b.summarise(e, excuse))
	}
	r.Results = Fold(attempts)
	r.Summary = Summarise(r.Results)
	if shard != nil {
		r.Shard = &Shard{Index: shard.Index, Count: shard.Count, Plan: Digest(rootVersion, shard.Plan, r.Server.Transport), Attempts: attempts, Unseen: map[int]string{}}
		b.Note("%s", shard.Note())
	}
	notes := make([]string, len(b.notes))
	for i, note := range b.notes {
		notes[i] = secrets.Redact(note)
	}
	r.Notes = union(nil, notes)
	return r
}

// summarise groups an execution's findings by their root causes, and takes the secrets out.
func (b *Builder) summarise(e *Execution, excuse Excuser) Attempt {
	secrets := b.settings.Secrets
	out := Attempt{Order: e.Order, Rules: e.Rules, Stopped: e.Stopped, Result: Result{
		Scenario: e.Scenario, Suite: e.Suite, Transport: string(e.Transport), Revision: string(e.Revision), File: e.File,
		Reason: secrets.Clean(e.Skip, maxMessage), Millis: e.Took.Milliseconds(),
		Role: e.Role, Quality: e.Quality, Lacks: e.Lacks, Unfit: e.Unfit,
	}}
	// A user is told of a scenario that has run nowhere.
	if !e.Builtin && e.Unfit != "" && !slices.ContainsFunc(b.executions, func(other *Execution) bool { return other.Scenario == e.Scenario && other.Unfit == "" }) {
		out.Result.Unfit = ""
	}
	out.Result.Printed, out.Result.Trace = b.shown(e.Shown)
	type rootCause struct {
		rule, cause, scenario, whom string
		excuse                      int
	}
	index := map[rootCause]int{}
	for _, f := range e.Findings {
		f.Message = secrets.Clean(f.Message, maxMessage)
		key := rootCause{rule: f.Rule.ID, cause: f.Cause, whom: fmt.Sprint(f.SDK, clientsOf(f))}
		known := excuse(e, f)
		if known != nil {
			key.excuse = known.Number
		}
		if !e.Builtin && !b.isAboutServer(f) || f.Rule.ID == spec.RuleTrouble && !f.IsLimit() {
			key.scenario = e.Scenario // a user's scenario has a verdict of its own
		}
		if _, seen := index[key]; !seen {
			index[key] = len(out.Sightings)
			out.Sightings = append(out.Sightings, Sighting{Root: Digest(key.rule, key.cause, key.scenario, key.whom, key.excuse), First: b.describe(f, e.Revision, known)})
		}
		out.Sightings[index[key]].add(f)
	}
	if len(e.Findings) > 0 {
		repeat := e.Repeat
		repeat.Revision = e.Revision
		out.Result.Rerun = b.settings.Rerun(repeat)
	}
	return out
}

// isAboutServer reports whether a finding is only a warning, and says nothing of the scenario that happened to meet it.
func (b *Builder) isAboutServer(f session.Finding) bool {
	return isRemark(string(f.Rule.Level)) && !b.settings.Fails(f)
}

func clientsOf(f session.Finding) (names []string) {
	for _, rejection := range f.Rejections() {
		names = append(names, string(rejection.Client))
	}
	return union(nil, names)
}

func (s *Sighting) add(f session.Finding) {
	if f.Standing {
		s.Standing = append(s.Standing, Digest(f.Message))
	} else {
		s.Events++
	}
	if len(s.Messages) < maxMessages && !slices.Contains(s.Messages, f.Message) {
		s.Messages = append(s.Messages, f.Message)
	}
}

func (b *Builder) describe(f session.Finding, rev spec.Revision, known *Excuse) Finding {
	rule := f.Rule
	out := Finding{
		Rule: rule.ID, Level: string(rule.Level), Asks: rule.Asks, Why: rule.Why, Spec: rule.URL(rev),
		Message: f.Message, Line: f.Line, Outcome: Warn,
		Harm: string(f.Harm()), Clients: clientsOf(f), Fix: rule.Fix, SDK: f.SDK, Setting: f.Setting,
		Sent:       b.cleanFrame(showEvent(f.Sent), f.Sent, MaxFrame),
		Received:   b.cleanFrame(showReceived(f), f.Received, MaxFrame),
		Detail:     b.settings.Secrets.Clean(f.Detail, maxDetail),
		Stderr:     b.settings.Secrets.Clean(f.Stderr, maxDetail),
		Transcript: b.transcript(f),
	}
	for _, picture := range f.Pictures {
		out.Images = append(out.Images, Image(picture))
	}
	switch {
	case rule.Level == spec.Trouble:
		out.Outcome = Error
	case known != nil:
		out.Outcome = Known
		out.Known = known.Reason
	case b.settings.Fails(f):
		out.Outcome = Fail
	}
	return out
}

// Digest identifies values without revealing them.
func Digest(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	return hex.EncodeToString(sum[:8])
}
