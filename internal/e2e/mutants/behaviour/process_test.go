package behaviour

const (
	launch   = "start_process"
	interact = "interact_with_process"
	read     = "read_process_output"

	claimWaiting = `if .state == "running" then .state = "waiting" end`
)

func processMutants() []mutant {
	return []mutant{
		result("forgets the exit code", "process/exit-code", launch, `.exitCode = 0`),
		result("misses an exit after input", "process/exit-on-input", interact, `.state = "running" | del(.exitCode)`),
		result("misses a silent prompt", "process/prompt-silent", launch, `if .prompt == null then .state = "running" end`),
		result("takes prompt-like text for a prompt", "process/busy-prompt-like", launch, claimWaiting),
		result("drops a line of a page", "process/paging", read, `.output |= sub("three\n"; "")`),
		result("garbles a character", "process/split-character", read, `.output |= gsub("€"; "\ufffd\ufffd")`),
		arguments("ignores the folder", "process/cwd", launch, `del(.cwd)`),
		arguments("ignores the variables", "process/env", launch, `del(.env)`),
		result("takes a timeout for the awaited text", "process/wait-for", read, `.matched = true`),
		result("hides the end of cut output", "process/cut-shows-end", launch, `del(.tail)`),
		result("hides background jobs", "process/background-job", "list_sessions", `.sessions |= map(select(.state != "exited"))`),
		arguments("forgets its state after a cancelled wait", "timeouts/process-cancel-input", interact, `.input |= sub("^echo sum"; "n=0; echo sum")`),
		result("hides that a start timed out", "timeouts/process-start", launch, claimWaiting),
		result("loses the output of a wait that timed out", "timeouts/process-interact", interact, `if .timedOut then .output = "" end`),
	}
}
