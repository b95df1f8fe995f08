package process

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpconform/mcpconform/tools/internal/reply"
)

// summary is a session in a list.
type summary struct {
	PID int `json:"pid"`
	status
	Command    string `json:"command"`
	RuntimeMs  int64  `json:"runtimeMs"`
	Background []job  `json:"background,omitempty"`
	MoreJobs   int    `json:"moreJobs,omitempty"` // those that the reply had no room to name

	outlasted bool // its start timed out
}

type sessionList struct {
	Sessions   []summary `json:"sessions"`
	NextOffset int       `json:"nextOffset,omitempty"`
}

func (h handlers) list(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	limit := h.limit(req)
	all := h.engine.summaries(limit)
	offset := min(req.GetInt("offset", 0), len(all))
	_, out, err := reply.Fit(limit, len(all)-offset, func(count int) (*mcp.CallToolResult, error) {
		list := sessionList{Sessions: all[offset : offset+count]}
		if offset+count < len(all) {
			list.NextOffset = offset + count
		}
		return reply.New(h.config.Text, list.prose(), list)
	})
	return out, err
}

// summaries describes the sessions in which something runs, oldest first. Each fits a reply of limit bytes by itself.
func (e *engine) summaries(limit int) []summary {
	const worstGrowth = 20 // of a control character, in all the copies of a reply
	shown := min(shownCommand, limit/8/worstGrowth)
	mostJobs := limit / 2 / (shown*worstGrowth + 100)
	sessions := e.all()
	descendants := descendantsOf(sessions)
	all := []summary{}
	for _, s := range sessions {
		jobs := s.jobs(descendants[s.group])
		if isClosed(s.exited) && len(jobs) == 0 {
			continue
		}
		entry := summary{PID: s.pid, status: s.look(), Command: fmt.Sprintf("%.*s", shown, s.command), RuntimeMs: time.Since(s.began).Milliseconds()}
		entry.Prompt = lastPart(entry.Prompt, limit/8)
		for _, j := range jobs[:min(len(jobs), mostJobs)] {
			entry.Background = append(entry.Background, job{PID: j.PID, Command: fmt.Sprintf("%.*s", shown, j.Command)})
		}
		entry.MoreJobs = len(jobs) - len(entry.Background)
		s.mu.Lock()
		entry.outlasted = s.timedOut
		s.mu.Unlock()
		all = append(all, entry)
	}
	return all
}

func (l sessionList) prose() string {
	if len(l.Sessions) == 0 {
		return "No active sessions"
	}
	var lines []string
	for _, s := range l.Sessions {
		lines = append(lines, fmt.Sprintf("PID: %d, Blocked: %t, Runtime: %ds", s.PID, s.State == stateWaiting || s.outlasted, s.RuntimeMs/1000))
		for _, j := range s.Background {
			lines = append(lines, fmt.Sprintf("  In the background: process %d %q", j.PID, j.Command))
		}
		if s.MoreJobs > 0 {
			lines = append(lines, fmt.Sprintf("  In the background: %d more", s.MoreJobs))
		}
	}
	if l.NextOffset > 0 {
		lines = append(lines, fmt.Sprintf("More sessions follow; list them with offset %d.", l.NextOffset))
	}
	return strings.Join(lines, "\n")
}
