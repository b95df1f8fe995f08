package websearch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A request is one search. Blank and zero fields, but for timeout, take the settings' values.
type request struct {
	query, model, effort, sessionID, directory string
	forget                                     bool // the CLI saves no conversation
	words                                      int
	budget                                     float64
	timeout                                    time.Duration
}

// command prepares the CLI's run, all but its streams.
func (s settings) command(r request) (*exec.Cmd, error) {
	for name, value := range map[string]string{"model": r.model, "effort": r.effort, "sessionId": r.sessionID} {
		if strings.ContainsRune(value, 0) {
			return nil, fmt.Errorf("%s holds a NUL character, which no program can be given", name)
		}
	}
	directory, err := realDirectory(r.directory)
	if err != nil {
		return nil, err
	}
	program, err := exec.LookPath(s.program)
	if err == nil {
		// A relative path would be looked up from the client's directory.
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return nil, notStarted(err)
	}
	arguments := s.arguments(r)
	if runtime.GOOS == "windows" {
		if err := checkBatch(program, arguments); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command(program, arguments...)
	cmd.Dir = directory
	cmd.Env = s.env
	return cmd, nil
}

func notStarted(err error) error {
	return fmt.Errorf("the Claude Code CLI was not found or cannot be run (%w); "+
		"install it as https://code.claude.com/docs/en/setup describes, or set CLAUDE_CLI_PATH to the program", err)
}

// arguments joins each value to its flag, so that none can be read as another flag.
func (s settings) arguments(r request) []string {
	tools := strings.Join(s.tools, ",")
	list := []string{"-p", "--setting-sources=", "--strict-mcp-config", "--tools=" + tools}
	option := func(flag, value string) {
		if value != "" {
			list = append(list, flag+"="+value)
		}
	}
	option("--allowed-tools", tools)
	list = append(list, "--output-format=stream-json", "--verbose", "--include-partial-messages", "--model="+r.model)
	option("--fallback-model", strings.Join(slices.DeleteFunc(slices.Clone(s.fallbacks), func(model string) bool {
		return strings.EqualFold(model, r.model) || strings.EqualFold(model, "none")
	}), ","))
	if r.budget > 0 {
		option("--max-budget-usd", strconv.FormatFloat(r.budget, 'f', -1, 64))
	}
	option("--effort", r.effort)
	option("--resume", r.sessionID)
	if r.forget {
		list = append(list, "--no-session-persistence")
	}
	return list
}

var batchSafe = regexp.MustCompile(`^[\w=,.:/@\[\]-]*$`)

// checkBatch guards a batch file, whose arguments cmd.exe reads as shell syntax however they are quoted.
func checkBatch(program string, arguments []string) error {
	if extension := strings.ToLower(filepath.Ext(program)); extension != ".cmd" && extension != ".bat" {
		return nil
	}
	for _, argument := range arguments {
		if !batchSafe.MatchString(argument) {
			return fmt.Errorf("%q cannot be passed safely to the batch file %s; set CLAUDE_CLI_PATH to claude.exe", argument, program)
		}
	}
	return nil
}

// realDirectory resolves path, which if empty is the server's own directory.
func realDirectory(path string) (string, error) {
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	var info os.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("workingDirectory %q does not exist", path)
	case err != nil:
		return "", fmt.Errorf("workingDirectory %q cannot be used: %w", path, err)
	case !info.IsDir():
		return "", fmt.Errorf("workingDirectory %q is not a directory", path)
	}
	return resolved, nil
}

// prompt opens with fixed words, since the CLI takes a leading "/" for a command.
func (r request) prompt() string {
	length := "Aim for 500 to 1500 words."
	if r.words > 0 {
		length = fmt.Sprintf("Stay under %d words.", r.words)
	}
	return "Search the web for current information on the question below, and answer it directly.\n" +
		"Give the URL of each source that you use. If the results are not enough for an answer, say so.\n" +
		length + "\n\nQuestion:\n" + r.query + "\n"
}
