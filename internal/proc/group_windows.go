package proc

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// maxListed is how many processes of a job are looked at. All are killed.
const maxListed = 1024

// family is a Job Object, which holds a program and all its descendants.
// Windows kills them when its handle closes, so they end with this process however that ends.
type family struct {
	mu  sync.Mutex
	job windows.Handle // 0 once it is closed
}

// start lets the program run only once it is in the job, or a child that it started at once would be outside.
func (g *Group) start() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return fmt.Errorf("cannot make a Job Object: %w", err)
	}
	g.job = job
	attributes(g.cmd).CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED
	if err := g.cmd.Start(); err != nil {
		g.closeJob()
		return err
	}
	var adoptErr error
	err = g.cmd.Process.WithHandle(func(process uintptr) { adoptErr = adopt(job, windows.Handle(process)) })
	err = errors.Join(err, adoptErr)
	if err != nil {
		_ = g.cmd.Process.Kill() // it has not run yet
		_ = g.cmd.Wait()
		g.closeJob()
		return fmt.Errorf("cannot put it into a Job Object: %w", err)
	}
	return nil
}

// The documented way to resume a process needs its thread, which os/exec does not keep.
var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func adopt(job, process windows.Handle) error {
	if err := setLimits(job, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		return err
	}
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	status, _, _ := ntResumeProcess.Call(uintptr(process))
	if status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func setLimits(job windows.Handle, flags uint32) error {
	limits := &windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{}
	limits.BasicLimitInformation.LimitFlags = flags
	var pinner runtime.Pinner // the call takes the address as a number
	pinner.Pin(limits)
	defer pinner.Unpin()
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return err
}

// members lists the live processes of the job.
func (f *family) members() ([]uintptr, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.job == 0 {
		return nil, nil
	}
	list := &struct {
		assigned, listed uint32
		pids             [maxListed]uintptr
	}{}
	var pinner runtime.Pinner // the call takes the address as a number
	pinner.Pin(list)
	defer pinner.Unpin()
	err := windows.QueryInformationJobObject(f.job, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(list)), uint32(unsafe.Sizeof(*list)), nil)
	if err != nil && !errors.Is(err, windows.ERROR_MORE_DATA) {
		return nil, err
	}
	return list.pids[:list.listed], nil
}

// Survivors names the descendants that are still running. seen is false if the system does not tell.
func (g *Group) Survivors() (names []string, seen bool) {
	all, err := g.descendants()
	for _, d := range all {
		names = append(names, d.Command)
	}
	return names, err == nil
}

func (g *Group) descendants() (all []Descendant, err error) {
	pids, err := g.members()
	for _, pid := range pids {
		if int(pid) == g.Pid() {
			continue
		}
		// Windows itself starts a conhost for a program that has no console.
		name := programName(uint32(pid))
		if !strings.EqualFold(name, "conhost.exe") {
			all = append(all, Descendant{Pid: int(pid), Command: name})
		}
	}
	return all, err
}

func programName(pid uint32) string {
	path := make([]uint16, windows.MAX_LONG_PATH)
	length := uint32(len(path))
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err == nil {
		defer windows.CloseHandle(process) //nolint:errcheck // it was only read
		err = windows.QueryFullProcessImageName(process, 0, &path[0], &length)
	}
	if err != nil {
		return fmt.Sprint("process ", pid)
	}
	return filepath.Base(windows.UTF16ToString(path[:length]))
}

// exited reports whether the program, which has exited, left nothing running.
func (g *Group) exited() (gone bool) {
	names, seen := g.Survivors()
	gone = seen && len(names) == 0
	if gone {
		g.closeJob()
	}
	return gone
}

// Windows has no polite signal for a program without a console.
func (g *Group) terminate() { g.kill() }

// kill waits for the processes to end, since until then their files and folders cannot be removed.
func (g *Group) kill() {
	for deadline := time.Now().Add(killWait); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		// Once may miss a child that is just being started. If it fails, closing the job kills them.
		g.withJob(func(job windows.Handle) { _ = windows.TerminateJobObject(job, 1) })
		pids, _ := g.members() // if they cannot be seen, there is nothing to wait for
		if len(pids) == 0 {
			break
		}
	}
	g.closeJob()
}

// Release lets what the program has left running outlive this process.
func (g *Group) Release() {
	g.withJob(func(job windows.Handle) { _ = setLimits(job, 0) }) // at worst they end now
	g.closeJob()
}

func (f *family) closeJob() {
	f.withJob(func(job windows.Handle) {
		_ = windows.CloseHandle(job) // it fails only for a handle that is not open
		f.job = 0
	})
}

// withJob calls use unless the job is closed, when its handle may belong to something else.
func (f *family) withJob(use func(job windows.Handle)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.job != 0 {
		use(f.job)
	}
}

// Descendants lists what each of the groups has running, apart from its program.
func Descendants(groups ...*Group) map[*Group][]Descendant {
	found := map[*Group][]Descendant{}
	for _, g := range groups {
		found[g], _ = g.descendants() // a closed job has none
	}
	return found
}
