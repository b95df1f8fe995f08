package claudecli

import (
	"fmt"
	"strings"
	"testing"
)

func TestArgumentsAreReadAsDocumented(t *testing.T) {
	for args, want := range map[string]string{
		"-p --model=a hello":                  "map[model:[a] print:[]] [hello]",
		"-p --model --verbose":                "map[model:[--verbose] print:[]] []",
		"-p --resume --verbose":               "map[print:[] resume:[] verbose:[]] []",
		"-p --allowedTools A B,C hello":       "map[allowed-tools:[A B C hello] print:[]] []",
		"-p --tools=A,B hello":                "map[print:[] tools:[A B]] [hello]",
		"-p -- --model":                       "map[print:[]] [--model]",
		"-p --web":                            `unknown option "--web"`,
		"-p --verbose=1":                      `unknown option "--verbose"`,
		"-p --model":                          `option "--model" needs a value`,
		"--model a":                           "without --print",
		"-p --effort extreme":                 `--effort is "extreme"`,
		"-p --max-budget-usd free":            "--max-budget-usd must be a positive number",
		"-p --output-format stream-json":      "--output-format stream-json needs --verbose",
		"-p --include-partial-messages hello": "--include-partial-messages needs",
	} {
		given, rest, err := parse(strings.Fields(args))
		if err == nil {
			err = given.check()
		}
		got := fmt.Sprint(given, rest)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s; want %s", args, got, want)
		}
	}
}
