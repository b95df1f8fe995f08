package roles

import (
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const (
	proseProfile = `roles: {process: {run: {tool: run_command, args: '{command: $command, cwd: $dir}'}}}`
	jsonProfile  = `roles: {process: {run: {tool: execute, args: '{command: $command, directory: $dir, timeout: $seconds}'}}}`
	clipProfile  = `roles: {process: {run: {tool: bash, args: '{cmd: $command, timeoutMs: ($seconds * 1000)}'}}}`

	instantProfile = `
roles:
  process:
    start: {tool: spawn, args: '{command: $command, cwd: $dir}'}
    input: {tool: write_stdin, args: '{id: $handle, input: $text}'}
    read: {tool: read_output, args: '{id: $handle}'}
    stop: {tool: kill, args: '{id: $handle}'}`
	quietProfile = `
roles:
  process:
    start: {tool: open_session, args: '{command: $command, timeout_ms: ($seconds * 1000)}'}
    input: {tool: send_input, args: '{session_id: $handle, text: $text, timeout_ms: ($seconds * 1000)}'}
    read: {tool: read_session, args: '{session_id: $handle, timeout_ms: ($seconds * 1000)}'}
    stop: {tool: close_session, args: '{session_id: $handle}'}`
	promptProfile = `
roles:
  process:
    start: {tool: start_process, args: '{command: $command, cwd: $dir, timeout_ms: ($seconds * 1000)}', waiting: .data.waiting}
    input: {tool: interact, args: '{pid: $handle, input: $text, timeout_ms: ($seconds * 1000)}', waiting: .data.waiting}
    read: {tool: read_process, args: '{pid: $handle, timeout_ms: ($seconds * 1000)}', waiting: .data.waiting}
    stop: {tool: terminate, args: '{pid: $handle}'}`
	cumulativeProfile = `
roles:
  process:
    start: {tool: job_start, args: '{command: $command}'}
    input: {tool: job_write, args: '{job_id: $handle, data: $text}'}
    read: {tool: job_output, args: '{job_id: $handle}'}
    stop: {tool: job_kill, args: '{job_id: $handle}'}`
	ringProfile = `
roles:
  process:
    start: {tool: job_start, args: '{command: $command}'}
    read: {tool: job_output, args: '{job_id: $handle, offset: $offset}'}`
	logProfile = `
roles:
  process:
    start: {tool: proc_start, args: '{command: $command}'}
    input: {tool: proc_input, args: '{handle: $handle, text: $text}'}
    read: {tool: proc_log, args: '{handle: $handle, offset: $offset}'}
    stop: {tool: proc_stop, args: '{handle: $handle}'}`
)

func processRole() role {
	return role{name: "process", legal: legalCommandServers(), mutants: processMutants()}
}

// anyPrompt takes whatever ends in >>> for a prompt.
func anyPrompt(l *launcher) fake.Behaviour { return promptTerminal(l, `>>> `) }

// ownLinePrompt wants a prompt to begin its line.
func ownLinePrompt(l *launcher) fake.Behaviour { return promptTerminal(l, `(^|\n)>>> `) }

func legalCommandServers() []design {
	neverWaits := map[string]string{"false-prompt": "does not wait", "says-waiting": "no jq for waiting"}
	return []design{
		{name: "prose", server: proseRunner(&launcher{}), profile: proseProfile, has: []string{"shell"}, lacks: []string{"background"}},
		{name: "JSON without a shell", server: jsonRunner(&launcher{noShell: true}), profile: jsonProfile, lacks: []string{"shell"}},
		{name: "head and tail", server: clippingRunner(&launcher{}), profile: clipProfile},
		{name: "replies at once", server: instantTerminal(&launcher{}), profile: instantProfile, skips: neverWaits, has: []string{"background"}},
		{name: "waits for quiet", server: quietTerminal(&launcher{}), profile: quietProfile, skips: neverWaits},
		{name: "sees prompts", server: anyPrompt(&launcher{}), profile: promptProfile, lacks: []string{"busy-prompt", "silent-wait"}},
		{name: "sees prompts on their own line", server: ownLinePrompt(&launcher{}), profile: promptProfile, has: []string{"busy-prompt"}},
		{name: "takes silence for waiting", server: promptTerminal(&launcher{waitsInSilence: true}, `>>> `), profile: promptProfile, has: []string{"silent-wait"}},
		{name: "cumulative reads", server: cumulativeTerminal(&launcher{}), profile: cumulativeProfile, skips: neverWaits},
		{name: "the last lines", server: tailTerminal(&launcher{}, "lines"), profile: cumulativeProfile, skips: neverWaits},
		{name: "byte offsets", server: offsetTerminal(&launcher{}), profile: logProfile, skips: neverWaits},
	}
}

// withFault returns a function that makes faulty designs of one kind.
func withFault(server func(*launcher) fake.Behaviour, profile string) func(string, processFault) design {
	return func(name string, fault processFault) design {
		return design{name: name, server: server(&launcher{fault: fault}), profile: profile}
	}
}

func processMutants() []mutant {
	prose := withFault(proseRunner, proseProfile)
	json := withFault(jsonRunner, jsonProfile)
	instant := withFault(instantTerminal, instantProfile)
	prompts := withFault(anyPrompt, promptProfile)
	log := withFault(offsetTerminal, logProfile)
	return []mutant{
		{"bad-bytes", `is \["before"\]`, prose("stops at a bad byte", stopsAtBadBytes)},
		{"both-streams", "that succeeded", inQuickRun(prose("drops warnings", dropsStderrOnSuccess))},
		{"busy-stderr", "no reply", prose("reads one stream first", readsStderrLast)},
		{"exit-status", "does not give that number", prose("says only that it failed", hidesStatus)},
		{"false-prompt", "look like prompts", prompts("finds a prompt anywhere", promptAnywhere)},
		{"folder", "its folder", prose("ignores the folder", ignoresFolder)},
		{"input", "what the program read", instant("sends input twice", sendsInputTwice)},
		{"input", "what the program read", prompts("expands variables", expandsInput)},
		{"large-output", "does not say that it was cut", prose("cuts in silence", cutsSilently)},
		{"large-output", "does not say that it was cut", json("cuts JSON in silence", cutsSilently)},
		{"large-output", "does not say that it was cut", log("loses a line at each read", losesBetweenReads)},
		{"large-output", "does not say that it was cut", design{name: "has no limit in its schema", server: tailTerminal(&launcher{}, "pollMs"), profile: cumulativeProfile}},
		{"large-output", "only 999 of 20000", design{name: "has only the size of a page in its schema", server: ringTerminal(&launcher{}, 1000, 100), profile: cumulativeProfile}},
		{"large-output", "only 999 of 20000", design{name: "has only that, and takes offsets", server: ringTerminal(&launcher{}, 1000, 100), profile: ringProfile}},
		{"large-output", "only 99 of 20000", design{name: "takes offsets, but has only one page", server: ringTerminal(&launcher{}, 100, 5000), profile: ringProfile}},
		{"late-output", `is \["early"\]`, instant("stops reading at a pause", stopsAtPause)},
		{"missing-program", "same reply", prose("hides a failed start", hidesAllFailure)},
		{"output", `is \["first","second"\]`, prose("drops a last line", dropsUnendedOutput)},
		{"own-output", "in turn", prose("keeps its buffer", keepsOldOutput)},
		{"prompt", "reply took", prompts("waits out its timeout", seesNoPrompt)},
		{"reads-stdin", "no reply", prose("leaves the input open", leavesStdinOpen)},
		{"reads-stdin", "client's own messages", prose("shares its own input", sharesStdin)},
		{"says-waiting", "working was said to wait", prompts("says that all wait", alwaysSaysWaiting)},
		{"split-character", "euro sign", json("decodes each chunk", decodesEachChunk)},
		{"state", "no longer had its state", prompts("has one input for all", sendsInputToNewest)},
		{"stop", "child of the command", instant("kills only the shell", killsOnlyLeader)},
		{"unknown-command", "same reply", instant("gives an empty reply", hidesUnknownCommand)},
	}
}

func TestOutputMayBeCutAtTheNumberOfLinesInTheSchema(t *testing.T) {
	skipWithoutShell(t)
	testkit.SkipUnlessFull(t)
	t.Parallel()
	for _, test := range []struct {
		name, profile  string
		kept, declared int
	}{
		{"that of read", cumulativeProfile, 100, 5000},
		{"that of start, in several pages", ringProfile, 1000, 1000},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			commands := &launcher{}
			t.Cleanup(commands.stopAll)
			cfg := processRole().config(t, design{server: ringTerminal(commands, test.kept, test.declared), profile: test.profile, overHTTP: true})
			cfg.Run += "large-output$"
			if rep := run(t, cfg); rep.Summary != (mcpconform.Summary{Pass: 1}) {
				t.Errorf("got %+v; want a pass", rep.Results)
			}
		})
	}
}
