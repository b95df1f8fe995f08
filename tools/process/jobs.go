package process

import (
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
)

// jobPause is the time between looks at whether processes that were asked to end have done so.
const jobPause = 20 * time.Millisecond

// descendantsOf lists what each session has running, apart from its shell.
func descendantsOf(sessions []*session) map[*proc.Group][]proc.Descendant {
	groups := make([]*proc.Group, len(sessions))
	for i, s := range sessions {
		groups[i] = s.group
	}
	return proc.Descendants(groups...)
}

// job is a process that runs on after the one that started it has exited.
type job struct {
	PID     int    `json:"pid"`
	Command string `json:"command,omitempty"`
}

// jobs picks the jobs out of the session's descendants.
func (s *session) jobs(all []proc.Descendant) (jobs []job) {
	live := map[int]bool{}
	for _, d := range all {
		live[d.Pid] = true
	}
	if !isClosed(s.exited) {
		live[s.pid] = true
		live[0] = true // where parents are not known, all may still be the command's
	}
	for _, d := range all {
		if !live[d.Parent] {
			jobs = append(jobs, job{PID: d.Pid, Command: d.Command})
		}
	}
	return jobs
}

// endDescendant ends a process that a command has started, with its own descendants.
// It reports false for any other pid, so that no stranger is signalled.
func (e *engine) endDescendant(pid int) bool {
	for group, all := range descendantsOf(e.all()) {
		if slices.ContainsFunc(all, func(d proc.Descendant) bool { return d.Pid == pid }) {
			endTrees(group, map[int]bool{pid: true})
			return true
		}
	}
	return false
}

// endLeftovers gives what an exited command has left running the time to end by itself that the
// command would have had. It reports whether there was anything.
func (s *session) endLeftovers() bool {
	if s.group.State() == nil {
		return false
	}
	left := map[int]bool{}
	for _, d := range proc.Descendants(s.group)[s.group] {
		left[d.Pid] = true
	}
	found := len(left) > 0
	delete(left, s.pid) // it stands for the whole group, which terminate ends
	endTrees(s.group, left)
	return found
}

// endTrees ends the chosen descendants of a group, and theirs, which it adds to chosen.
func endTrees(group *proc.Group, chosen map[int]bool) {
	asked := map[int]bool{}
	for began := time.Now(); len(chosen) > 0 && time.Since(began) < 2*termGrace; time.Sleep(jobPause) {
		live := liveTrees(proc.Descendants(group)[group], chosen)
		if len(live) == 0 {
			return
		}
		for _, pid := range live {
			p, err := os.FindProcess(pid)
			if err != nil {
				continue
			}
			// Windows refuses the polite signal.
			if time.Since(began) > termGrace || !asked[pid] && p.Signal(syscall.SIGTERM) != nil {
				_ = p.Kill() // it may have exited since
			}
			asked[pid] = true
			_ = p.Release()
		}
	}
}

// liveTrees adds to chosen the descendants of its members, and returns those members that are in all.
func liveTrees(all []proc.Descendant, chosen map[int]bool) (live []int) {
	for count := -1; count != len(live); {
		count = len(live)
		live = nil
		for _, d := range all {
			if chosen[d.Pid] || chosen[d.Parent] {
				chosen[d.Pid] = true
				live = append(live, d.Pid)
			}
		}
	}
	return live
}
