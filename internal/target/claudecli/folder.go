// Package claudecli takes the place of the Claude Code CLI, so that scenarios can see how
// a server runs it, and make it slow or faulty, without an account or a bill.
//
// The stand-in is the runner's own executable, linked into a folder of a fixed name.
// Servers pass on little of their environment, so all it knows is in that folder.
package claudecli

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const (
	folderName = "mcpconform-stand-in"
	maxRuns    = 1000
)

// A Folder holds a stand-in, its plan, and the records of its runs.
type Folder string

// In returns the stand-in's folder within a server's data folder.
func In(data string) Folder { return Folder(filepath.Join(data, folderName)) }

// Program is the path to give a server.
func (f Folder) Program() string { return f.executable("claude-stand-in") }

func (f Folder) executable(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(string(f), name)
}

func (f Folder) file(run int, kind string) string {
	return filepath.Join(string(f), fmt.Sprintf("run-%d.%s", run, kind))
}

func (f Folder) planFile() string { return filepath.Join(string(f), "plan.json") }

// Plan says what the stand-in does. Without one it answers at once.
type Plan struct {
	Text           string   `json:"text"`
	Subtype        string   `json:"subtype"`
	Errors         []string `json:"errors"`
	APIErrorStatus int      `json:"apiErrorStatus"`
	Version        string   `json:"version"` // of the CLI

	Split   bool `json:"split"` // pause inside characters
	Hold    bool `json:"hold"`  // wait after the text, until a plan says otherwise
	Child   bool `json:"child"` // start a process that ignores SIGTERM
	Missing bool `json:"missing"`

	// With Exit, it ends after the text with these words and no result.
	Exit   int    `json:"exit"`
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// SetPlan takes a Plan as JSON.
func (f Folder) SetPlan(text []byte) error {
	var plan Plan
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&plan); err != nil {
		return err
	}
	if plan.Subtype != "" && !slices.Contains(subtypes(), plan.Subtype) {
		return fmt.Errorf("the subtype %q is not one of %v", plan.Subtype, subtypes())
	}
	if plan.Missing {
		return f.hideProgram()
	}
	return textfile.Write(f.planFile(), text)
}

// hideProgram renames it, since Windows removes no link to a program that is running, perhaps for another server.
func (f Folder) hideProgram() error {
	err := os.Rename(f.Program(), filepath.Join(string(f), "missing-"+rand.Text()))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (f Folder) plan() (Plan, error) {
	plan := Plan{Text: "An answer.", Subtype: success}
	text, err := robustio.ReadFile(f.planFile()) // on Windows, a file that is being replaced cannot be read
	if errors.Is(err, fs.ErrNotExist) {
		return plan, nil
	}
	if err != nil {
		return plan, err
	}
	return plan, json.Unmarshal(text, &plan)
}

// Run is the record of one start of the stand-in.
type Run struct {
	Args      []string            `json:"args"`
	Flags     map[string][]string `json:"flags"` // by long name
	Stdin     string              `json:"stdin"`
	Prompt    string              `json:"prompt"` // from the arguments and stdin
	Env       map[string]string   `json:"env"`
	Dir       string              `json:"dir"`
	SessionID string              `json:"sessionId"`
	Others    int                 `json:"others"`   // how many were running as it started
	Refused   string              `json:"refused"`  // why it did not get as far as an answer
	Ready     bool                `json:"ready"`    // it has written its text, if it ever will
	Answered  bool                `json:"answered"` // it has got as far as its result

	Running      bool `json:"running"`
	ChildRunning bool `json:"childRunning"`
}

// Runs returns the runs so far, oldest first.
func (f Folder) Runs() ([]Run, error) {
	var runs []Run
	for n := 1; n <= maxRuns; n++ {
		if _, err := os.Stat(f.file(n, "lock")); err != nil {
			break
		}
		text, err := robustio.ReadFile(f.file(n, "json"))
		if errors.Is(err, fs.ErrNotExist) {
			continue // it has only just started
		}
		var run Run
		if err := errors.Join(err, json.Unmarshal(text, &run)); err != nil {
			return nil, err
		}
		run.Running, run.ChildRunning = isHeld(f.file(n, "lock")), isHeld(f.file(n, "child"))
		runs = append(runs, run)
	}
	return runs, nil
}

func (f Folder) record(n int, run Run) error {
	text, err := json.Marshal(run)
	if err != nil {
		return err
	}
	return textfile.Write(f.file(n, "json"), text)
}

// begin takes the next number. Its file stays locked while the process lives, which,
// unlike a pid, is neither reused nor kept by a zombie.
func (f Folder) begin() (n int, lock *os.File, err error) {
	for n = 1; n <= maxRuns; n++ {
		lock, err = hold(f.file(n, "lock"))
		if !errors.Is(err, fs.ErrExist) {
			return n, lock, err
		}
	}
	return 0, nil, fmt.Errorf("started more than %d times", maxRuns)
}
