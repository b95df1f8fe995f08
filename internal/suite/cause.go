package suite

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on the frames that are kept of a scenario, to be sent again.
const (
	maxKeptFrames = 200
	maxKeptBytes  = 8 << 20
)

// settleTime is how long a server gets to act on a frame that is sent again and has no reply.
const settleTime = 50 * time.Millisecond

// keepSent notes the frames that a protocol scenario has sent over stdio since the conversation was opened.
func (j *job) keepSent(s *session.Session) {
	if !j.scenario.isProtocol() || s.Greeting == nil || s.Client.Conn().Transport() != spec.Stdio {
		return
	}
	events, _ := s.Client.Conn().Log().Since(max(j.firstEvent, s.Greeting.Received.Seq))
	j.sent = nil
	size := 0
	for _, e := range events {
		if e.Kind != wire.Sent || jsonval.String(e.Value, "method") == "notifications/initialized" {
			continue
		}
		size += len(e.Data)
		if len(j.sent) == maxKeptFrames || size > maxKeptBytes {
			return
		}
		j.sent = append(j.sent, e)
	}
}

// causeSearch looks for what made a scenario fail in a process that others had used.
// It takes it that harm lasts, so that it can halve the suspects at each step.
type causeSearch struct {
	revision *revisionRun
	victim   *job
	failure  session.Finding
}

// recursAfter reports whether the failure shows in a new process that has served these jobs.
func (c *causeSearch) recursAfter(ctx context.Context, jobs []*job) bool {
	w := newWorker(c.revision.run, c.revision.facts)
	defer w.stop(ctx)
	for _, j := range jobs {
		c.revision.runFresh(ctx, w, j)
		w.lastUser = nil // the job has its result already
		w.wary = false   // so that they share a process as they did before
	}
	return c.recursOn(ctx, w)
}

func (c *causeSearch) recursOn(ctx context.Context, w *worker) bool {
	again := c.revision.runFresh(ctx, w, c.victim)
	w.lastUser = nil
	return again.reused && again.shows(c.failure)
}

// recursAfterFrames reports whether the failure shows in a new process that has been sent these frames.
func (c *causeSearch) recursAfterFrames(ctx context.Context, culprit *job, frames []*wire.Event) bool {
	w := newWorker(c.revision.run, c.revision.facts)
	defer w.stop(ctx)
	if _, err := w.scenarioDir(); err != nil {
		return false
	}
	s, err := w.connect(ctx, c.revision.newJob(culprit.scenario), true, w.dir, culprit.scenario.Features, nil)
	if err != nil {
		return false
	}
	s.Greeting, err = s.Client.Open(ctx, s.Server.StartTimeout())
	if err != nil {
		return false
	}
	for _, frame := range frames {
		sent := s.Client.SendRaw(wire.Frame{Data: frame.Data})
		wait := settleTime
		if jsonval.Has(frame.Value, "id") && jsonval.Has(frame.Value, "method") {
			wait = w.launcher.Pace.Timeout(w.launcher.Timeout) / 10
		}
		_, _, _ = s.Client.NextWhileOpen(ctx, sent.Seq, wait, func(_ *wire.Event, m wire.Message) bool { return m.IsResponse() }) // it only keeps the order
	}
	s.Review(false) // these frames have been judged before
	return c.recursOn(ctx, w)
}

// blame reports the failure on the earlier job that causes it. The failure is known to recur after all of before.
func (c *causeSearch) blame(ctx context.Context, before []*job) {
	n := sort.Search(len(before)-1, func(i int) bool { return c.recursAfter(ctx, before[:i+1]) })
	culprit := before[n]
	needed := before[:n+1]
	if n == 0 || c.recursAfter(ctx, []*job{culprit}) {
		needed = []*job{culprit}
	}

	f := c.failure
	cause := "the scenario " + culprit.scenario.Name
	f.Detail = strings.TrimSpace(fmt.Sprintf("In a new process, %s does not show this.\n%s", c.victim.scenario.Name, f.Detail))
	if frame := c.findFrame(ctx, culprit, len(needed) == 1); frame != nil {
		cause = "the frame that is shown as sent"
		if f.Sent != nil {
			f.Detail += "\nThe later request was " + jsonval.Clip(string(f.Sent.Data), report.MaxFrame)
		}
		f.Sent = frame.Excerpt(report.MaxFrame * 4)
	}
	f.Message = fmt.Sprintf("after %s, %s failed: %s", cause, c.victim.scenario.Name, f.Message)
	f.Line = 0
	f.Cause = "after " + culprit.scenario.Name
	if culprit.scenario.MayHarm { // no client need send what that does
		f.Rule = c.revision.run.settings.Rules.Rule(spec.RuleSurvival)
	}
	culprit.result.Findings = append(culprit.result.Findings, f)
	culprit.needsForRerun(append(slices.Clone(needed), c.victim))
}

// findFrame returns the first frame of a job after which the failure shows, or nil if sending its frames again does not show it.
func (c *causeSearch) findFrame(ctx context.Context, culprit *job, isEnough bool) *wire.Event {
	frames := culprit.sent
	if !isEnough || len(frames) == 0 || !c.recursAfterFrames(ctx, culprit, frames) {
		return nil
	}
	return frames[sort.Search(len(frames)-1, func(i int) bool { return c.recursAfterFrames(ctx, culprit, frames[:i+1]) })]
}
