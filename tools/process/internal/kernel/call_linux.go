//go:build amd64 || arm64

package kernel

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxWatched bounds the descriptors of one call that are looked at.
const maxWatched = 1024

// call is the system call that a thread is in.
type call struct {
	running bool
	number  int // -1 if it is in none
	args    [6]uint64
}

func (p *process) call(tid int) (call, error) {
	data, err := p.read(tid, "syscall")
	if errors.Is(err, fs.ErrNotExist) && p.asleep(tid) {
		return call{}, errors.ErrUnsupported // as under gVisor
	}
	fields := strings.Fields(string(data))
	if err != nil || len(fields) == 0 || fields[0] == "running" {
		return call{running: true}, err
	}
	var c call
	c.number, err = strconv.Atoi(fields[0])
	if err != nil {
		return c, err
	}
	for i := range min(len(c.args), len(fields)-1) {
		c.args[i], _ = strconv.ParseUint(fields[i+1], 0, 64) // the kernel writes hexadecimal
	}
	return c, nil
}

// wait is what would end a call.
type wait struct {
	links []string // what the descriptors that it would read refer to
	timed bool
	loop  bool // it is an event loop's
}

func (p *process) awaited(c call) (w wait, err error) {
	var fds []int
	switch c.number {
	case unix.SYS_READ, unix.SYS_READV, unix.SYS_SPLICE, unix.SYS_TEE:
		fds = []int{int(int32(c.args[0]))}
	case unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP:
		w.timed = true
	case sysSelect, unix.SYS_PSELECT6:
		fds, err = p.selected(c.args[1], int(int32(c.args[0])))
		w.timed = c.args[4] != 0
	case sysPoll, unix.SYS_PPOLL:
		fds, err = p.polled(c.args[0], int(int32(c.args[1])))
		w.timed = c.number == sysPoll && int32(c.args[2]) >= 0 || c.number != sysPoll && c.args[2] != 0
	case sysEpollWait, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2:
		fds, err = p.watched(int(int32(c.args[0])))
		w.loop = true
		w.timed = int32(c.args[3]) >= 0
		if c.number == unix.SYS_EPOLL_PWAIT2 {
			w.timed = c.args[3] != 0
		}
	}
	for _, fd := range fds {
		w.links = append(w.links, p.link(fd))
	}
	return w, err
}

func (p *process) memory(address uint64, size int) ([]byte, error) {
	if address == 0 || size <= 0 {
		return nil, nil
	}
	mem, err := os.Open(p.dir + "/mem")
	if err != nil {
		return nil, err
	}
	defer mem.Close()
	data := make([]byte, size)
	n, err := mem.ReadAt(data, int64(address))
	return data[:n], err
}

// selected reads the set of descriptors that select would read from.
func (p *process) selected(address uint64, count int) (fds []int, err error) {
	set, err := p.memory(address, (min(count, maxWatched)+7)/8)
	for fd := range min(count, 8*len(set)) {
		if set[fd/8]&(1<<(fd%8)) != 0 {
			fds = append(fds, fd)
		}
	}
	return fds, err
}

// polled reads poll's array of descriptors and events.
func (p *process) polled(address uint64, count int) (fds []int, err error) {
	const entry = 8
	array, err := p.memory(address, entry*min(count, maxWatched))
	for ; len(array) >= entry; array = array[entry:] {
		if binary.NativeEndian.Uint16(array[4:])&unix.POLLIN != 0 {
			fds = append(fds, int(int32(binary.NativeEndian.Uint32(array))))
		}
	}
	return fds, err
}

// watched reads the lines "tfd: FD events: MASK ..." that describe an epoll instance.
func (p *process) watched(epoll int) (fds []int, err error) {
	info, err := os.ReadFile(p.dir + "/fdinfo/" + strconv.Itoa(epoll))
	for line := range strings.Lines(string(info)) {
		fields := strings.Fields(line)
		if len(fields) < 4 || fields[0] != "tfd:" || len(fds) == maxWatched {
			continue
		}
		fd, _ := strconv.Atoi(fields[1])
		if events, _ := strconv.ParseUint(fields[3], 16, 32); events&unix.EPOLLIN != 0 {
			fds = append(fds, fd)
		}
	}
	return fds, err
}
