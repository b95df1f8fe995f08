package websearch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// settings are what the server's environment chooses.
type settings struct {
	program, model, effort string
	fallbacks, tools       []string
	budget                 float64 // dollars; 0 is no limit
	concurrent             int
	heartbeat, queueWait   time.Duration
	grace                  time.Duration // between SIGTERM and SIGKILL
	linger                 time.Duration // for the CLI to save the conversation after its result
	env                    []string
	secrets                secrets
}

// readSettings names every malformed variable in its error.
func readSettings() (settings, error) {
	const day = 24 * 60 * 60 * 1000
	var problems []error
	whole := func(name string, preset, least, most int) int {
		if variable(name) == "" {
			return preset
		}
		n, err := strconv.Atoi(variable(name))
		if err != nil || n < least || n > most {
			problems = append(problems, malformed(name, fmt.Sprintf("a whole number from %d to %d", least, most)))
			return preset
		}
		return n
	}
	s := settings{
		program:    cmp.Or(variable("CLAUDE_CLI_PATH"), "claude"),
		model:      cmp.Or(variable("CLAUDE_SEARCH_MODEL"), variable("CLAUDE_DEFAULT_MODEL"), "sonnet"),
		effort:     cmp.Or(variable("CLAUDE_SEARCH_EFFORT"), "medium"),
		fallbacks:  items(cmp.Or(variable("CLAUDE_FALLBACK_MODEL"), "haiku")),
		tools:      []string{"WebSearch", "WebFetch"},
		concurrent: whole("CLAUDE_MAX_CONCURRENT", 3, 1, 1000),
		heartbeat:  time.Duration(whole("CLAUDE_HEARTBEAT_MS", 15000, 1, day)) * time.Millisecond,
		queueWait:  time.Duration(whole("CLAUDE_QUEUE_TIMEOUT_MS", 30000, 0, day)) * time.Millisecond,
		grace:      5 * time.Second,
		linger:     2 * time.Second,
	}
	s.env, s.secrets = childEnvironment()
	if text := variable("CLAUDE_MAX_BUDGET_USD"); text != "" {
		var err error
		s.budget, err = strconv.ParseFloat(text, 64)
		if err != nil || s.budget < 0 || math.IsNaN(s.budget) || math.IsInf(s.budget, 0) {
			problems = append(problems, malformed("CLAUDE_MAX_BUDGET_USD", "a number of dollars such as 0.50"))
		}
	}
	if text, ok := os.LookupEnv("CLAUDE_SEARCH_TOOLS"); ok {
		chosen := items(text)
		if slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(s.tools, name) }) {
			problems = append(problems, malformed("CLAUDE_SEARCH_TOOLS", "WebSearch, WebFetch, both or empty"))
		}
		s.tools = slices.DeleteFunc(s.tools, func(name string) bool { return !slices.Contains(chosen, name) })
	}
	return s, errors.Join(problems...)
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func malformed(name, want string) error {
	return fmt.Errorf("%s is %q, but must be %s; correct it and restart the server", name, variable(name), want)
}
