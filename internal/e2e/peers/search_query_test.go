package peers

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// pageRows is the most that a page of the reference server holds.
const pageRows = 10000

// searchQuery is a search that can be put to a server and to ripgrep.
type searchQuery struct {
	name, pattern string
	files         bool // pattern is a glob for file names
	literal       bool
	fold          bool
	hidden        bool
	globs         string
	context       int
}

func (q searchQuery) arguments(root string) arguments {
	args := arguments{
		"path": root, "pattern": q.pattern, "searchType": "content", "literalSearch": q.literal,
		"ignoreCase": q.fold, "includeHidden": q.hidden, "contextLines": q.context, "timeout_ms": 0,
	}
	if q.files {
		args["searchType"] = "files"
	}
	if q.globs != "" {
		args["filePattern"] = q.globs
	}
	return args
}

// ripgrep runs q and returns all that ripgrep prints.
func (q searchQuery) ripgrep(tb testing.TB, root string, out *bytes.Buffer, flags ...string) []byte {
	tb.Helper()
	args := append([]string{"--no-config"}, flags...)
	add := func(wanted bool, flags ...string) {
		if wanted {
			args = append(args, flags...)
		}
	}
	add(q.hidden, "--hidden")
	add(q.fold, "--ignore-case")
	add(q.literal, "--fixed-strings")
	add(q.context > 0, "--context", strconv.Itoa(q.context))
	add(!q.files, "--line-number", "--regexp", q.pattern)
	// A file type leaves ignore files in force, which --glob does not.
	add(q.files, "--files", "--type-add", "wanted:"+q.pattern, "--type", "wanted")
	for glob := range strings.SplitSeq(q.globs, "|") {
		excludes := strings.HasPrefix(glob, "!")
		add(excludes, "--glob", glob)
		add(!excludes && glob != "", "--type-add", "wanted:"+glob, "--type", "wanted")
	}
	var said bytes.Buffer
	out.Reset()
	cmd := exec.CommandContext(tb.Context(), installed(tb, "conda/bin/rg"), append(args, root)...)
	cmd.Stdout, cmd.Stderr = out, &said
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1: no match
		tb.Fatalf("%v: %v\n%s", cmd, err, &said)
	}
	return out.Bytes()
}

// search runs a search on the reference server and hands each reply to page.
// The search must complete. It returns the session's id.
func (d *driver) search(args arguments, page func(reply []byte)) string {
	d.tb.Helper()
	reply := d.call("start_search", args)
	id, _ := member[string](reply, "sessionId")
	for {
		page(reply)
		next, more := member[int](reply, "nextOffset")
		if !more {
			break
		}
		reply = d.call("get_more_search_results", arguments{"sessionId": id, "offset": next, "length": pageRows})
	}
	if state, _ := member[string](reply, "state"); state != "complete" {
		reason, _ := member[string](reply, "reason")
		d.tb.Fatalf("the search %v ended as %q (%s); want complete", args, state, reason)
	}
	return id
}

func countRows(reply []byte) int { return bytes.Count(reply, []byte(`"kind":`)) }

func resolved(tb testing.TB, path string) string {
	tb.Helper()
	path, err := filepath.EvalSymlinks(path)
	must(tb, err)
	return path
}
