package proc

import (
	"bytes"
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
