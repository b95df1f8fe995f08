package proc

import (
	"bytes"
	"cmp"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// Members lists the live processes with the tag. A zombie has no environment.
func (t Tag) Members() []int {
	entries, _ := os.ReadDir("/proc") // without /proc, process groups are all we have
	var pids []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if env, err := os.ReadFile("/proc/" + entry.Name() + "/environ"); err == nil && bytes.Contains(env, []byte(t.Env())) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Survivors names the descendants that are still running. seen is false if the system does not tell.
func (g *Group) Survivors() (names []string, seen bool) {
	if _, err := os.Stat("/proc/self/environ"); err != nil {
		return nil, false
	}
	for _, pid := range g.tag.Members() {
		if name, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/comm"); err == nil && pid != g.Pid() {
			names = append(names, strings.TrimSpace(string(name)))
		}
	}
	return names, true
}

// Descendants lists what each of the groups has running, apart from its program, in one pass over
// all processes. It finds one that has left the process group or dropped the tag, but not both.
func Descendants(groups ...*Group) map[*Group][]Descendant {
	byTag := map[string]*Group{}
	byID := map[int]*Group{}
	for _, g := range groups {
		byTag[g.tag.Env()] = g
		if g.State() == nil || g.LeftAny() {
			byID[g.id] = g
		}
	}
	found := map[*Group][]Descendant{}
	entries, _ := os.ReadDir("/proc") // without /proc, nothing can be seen
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || byID[pid] != nil {
			continue
		}
		// After the name come the state, the parent and the process group.
		stat := readProc(pid, "stat")
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
		if len(fields) < 3 || fields[0] == "Z" {
			continue
		}
		parent, _ := strconv.Atoi(fields[1])
		id, _ := strconv.Atoi(fields[2])
		g := byID[id]
		if g == nil {
			for variable := range strings.SplitSeq(readProc(pid, "environ"), "\x00") {
				g = cmp.Or(g, byTag[variable])
			}
		}
		if g != nil {
			command := strings.TrimSpace(strings.ReplaceAll(readProc(pid, "cmdline"), "\x00", " "))
			found[g] = append(found[g], Descendant{Pid: pid, Parent: parent, Command: command})
		}
	}
	return found
}

// readProc returns a file about a process, or "" if the process has gone or is not ours.
func readProc(pid int, file string) string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file)
	return string(data)
}
