package claudecli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/mod/semver"
)

const (
	maxLife      = 3 * time.Minute
	maxStdin     = 10 << 20
	pollInterval = 10 * time.Millisecond
	childFlag    = "--be-the-stand-ins-child"
)

// Under go test the executable is the user's test binary, whose main is not ours to
// change. So the stand-in takes over here, when it is started from its folder.
func init() {
	if len(os.Args) == 0 || !strings.HasPrefix(filepath.Base(os.Args[0]), "claude") {
		return
	}
	self, err := os.Executable()
	if err != nil || filepath.Base(filepath.Dir(self)) != folderName {
		return
	}
	status, err := Folder(filepath.Dir(self)).act(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		status = 1
	}
	os.Exit(status)
}

// act is the stand-in's main function.
func (f Folder) act(args []string) (status int, err error) {
	if slices.Equal(args, []string{childFlag}) {
		signal.Ignore(syscall.SIGTERM)
		fmt.Fprintln(os.Stderr)
		f.expire()
	}
	go f.expire()
	plan, err := f.plan()
	if err != nil {
		return 0, err
	}
	given, words, refusal := parse(args)
	if refusal == nil && (given.has("version") || given.has("help")) {
		_, err := fmt.Println(cmp.Or(plan.Version, version), "(Claude Code)")
		return 0, err
	}
	obeySignals()
	n, lock, err := f.begin()
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	run, err := observe(args, given, words)
	if err != nil {
		return 0, err
	}
	for earlier := 1; earlier < n; earlier++ {
		if isHeld(f.file(earlier, "lock")) {
			run.Others++
		}
	}
	if refusal == nil {
		run.SessionID, refusal = f.admit(n, run)
	}
	if refusal != nil {
		run.Refused, run.Ready = refusal.Error(), true
		return 0, errors.Join(refusal, f.record(n, run))
	}
	if err := f.record(n, run); err != nil {
		return 0, err
	}
	return f.answer(n, run, plan)
}

func (f Folder) answer(n int, run Run, plan Plan) (status int, err error) {
	if plan.Child {
		if err := f.startChild(n); err != nil {
			return 0, err
		}
	}
	earlier, err := f.Runs()
	if err != nil {
		return 0, err
	}
	out := output{to: os.Stdout, run: run, plan: plan, turns: 1 + savedTurns(earlier, run, plan)}
	out.begin()
	run.Ready = true
	if err := f.record(n, run); err != nil {
		return 0, err
	}
	for held := plan; held.Hold; time.Sleep(pollInterval) {
		held, err = f.plan()
		if err != nil {
			return 0, err
		}
	}
	if plan.Exit != 0 {
		fmt.Print(plan.Stdout)
		fmt.Fprint(os.Stderr, plan.Stderr)
		return plan.Exit, nil
	}
	run.Answered = true
	if err := f.record(n, run); err != nil {
		return 0, err
	}
	return out.end(), nil
}

// savedTurns counts the earlier turns whose cost the CLI adds to that of a run, as it does since 2.1.277.
func savedTurns(earlier []Run, run Run, plan Plan) (turns int) {
	if semver.Compare("v"+cmp.Or(plan.Version, version), "v2.1.277") < 0 {
		return 0
	}
	for _, other := range earlier {
		if other.Answered && other.SessionID == run.SessionID && !flags(other.Flags).has("no-session-persistence") {
			turns++
		}
	}
	return turns
}

// expire ends a process that its server has forgotten, once the scenario is over.
func (f Folder) expire() {
	for end := time.Now().Add(maxLife); time.Now().Before(end); time.Sleep(5 * pollInterval) {
		if _, err := os.Stat(string(f)); err != nil {
			break
		}
	}
	os.Exit(1)
}

// obeySignals ends with the status that the CLI documents for SIGTERM.
func obeySignals() {
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		<-terminated
		os.Exit(143)
	}()
}

func observe(args []string, given flags, words []string) (Run, error) {
	stdin, readErr := io.ReadAll(io.LimitReader(os.Stdin, maxStdin+1))
	dir, dirErr := os.Getwd()
	run := Run{Args: args, Flags: given, Stdin: string(stdin), Dir: dir, Env: map[string]string{}}
	run.Prompt = strings.TrimSpace(strings.Join(append(words, run.Stdin), "\n"))
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		run.Env[name] = value
	}
	return run, errors.Join(readErr, dirErr)
}

// admit returns the id of the conversation, or why the CLI would not begin one.
func (f Folder) admit(n int, run Run) (string, error) {
	given := flags(run.Flags)
	switch err := given.check(); {
	case err != nil:
		return "", err
	case run.Prompt == "" || len(run.Stdin) > maxStdin:
		return "", errors.New("--print needs a prompt, of at most 10 MB")
	case given.has("session-id"):
		return given.last("session-id"), nil
	case !given.has("resume"):
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", n), nil
	}
	id := given.last("resume")
	earlier, err := f.Runs()
	saved := func(r Run) bool {
		return id != "" && r.SessionID == id && !flags(r.Flags).has("no-session-persistence")
	}
	if err == nil && !slices.ContainsFunc(earlier, saved) {
		err = fmt.Errorf("no conversation found with session ID: %s", id)
	}
	return id, err
}

// startChild leaves a process in the group that only SIGKILL ends, and that keeps stdout open.
func (f Folder) startChild(n int) error {
	lock, err := hold(f.file(n, "child"))
	if err != nil {
		return err
	}
	defer lock.Close()
	cmd := exec.Command(f.Program(), childFlag)
	cmd.Stdin, cmd.Stdout = lock, os.Stdout
	deaf, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err = deaf.Read(make([]byte, 1))
	return err
}
