//go:build amd64 || arm64

package kernel

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// maxThreads bounds the work of one probe. A larger tree is left to the text.
const maxThreads = 2000

type tree struct {
	processes []*process
	closed    bool // something in it could not be looked into
}

type process struct {
	pid         int
	dir         string
	threads     []int
	hasChildren bool
}

func readTree(root int) *tree {
	t := &tree{}
	threads := 0
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		p := &process{pid: queue[0], dir: "/proc/" + strconv.Itoa(queue[0])}
		entries, err := os.ReadDir(p.dir + "/task")
		threads += len(entries)
		if threads > maxThreads || err != nil && p.pid == root || errors.Is(err, fs.ErrPermission) {
			t.closed = true
			break
		}
		for _, entry := range entries {
			tid, _ := strconv.Atoi(entry.Name()) // the folder holds only numbers
			children, err := p.read(tid, "children")
			if err != nil && p.asleep(tid) {
				t.closed = true // the kernel was built without this file
			}
			for _, field := range strings.Fields(string(children)) {
				child, _ := strconv.Atoi(field)
				queue = append(queue, child)
				p.hasChildren = true
			}
			p.threads = append(p.threads, tid)
		}
		t.processes = append(t.processes, p)
	}
	return t
}

func (p *process) read(tid int, file string) ([]byte, error) {
	return os.ReadFile(p.dir + "/task/" + strconv.Itoa(tid) + "/" + file)
}

// link returns what a descriptor refers to, or "" if it is closed.
func (p *process) link(fd int) string {
	target, _ := os.Readlink(p.dir + "/fd/" + strconv.Itoa(fd))
	return target
}

func (p *process) commandLine() []string {
	line, _ := p.read(p.pid, "cmdline") // it may have exited
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}

// asleep tells a thread that waits from one that is stopped, or held up inside the same call.
func (p *process) asleep(tid int) bool {
	stat, _ := p.read(tid, "stat")
	return bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" S"))
}
