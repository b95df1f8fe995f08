package main

import (
	"io"
	"regexp"
	"strings"
	"testing"
)

func TestVersionHelpAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"--version":                    `^server version \S+\nbuilt with(out)? cgo: search_symbols indexes .+\n$`,
		"--help":                       `Examples:`,
		"index --help":                 `Examples:`,
		"__complete --tools search,s":  `^search,symbols\n:4\n$`,
		"__complete --text p":          `^prose\n:4\n$`,
		"__complete index --root some": `^:16\n$`,
		"__complete index some":        `^:16\n$`,
	} {
		var out strings.Builder
		cmd := newCommand()
		cmd.SetArgs(strings.Fields(line))
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		if err := cmd.Execute(); err != nil || !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("server %s printed %q (%v); want %s", line, &out, err, want)
		}
	}
}
