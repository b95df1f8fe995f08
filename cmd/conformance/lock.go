package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/lock"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/detect"
)

// locker checks a server against a lock file, or updates the file.
type locker struct {
	settings       *config.Settings
	file, json     string
	update, strict bool
	growth         *lock.Growth // nil until the server has been read
}

func lockCommand() *cobra.Command {
	var l locker
	var cfg config.Config
	var readTarget targetReader
	cmd := &cobra.Command{
		Use:   "lock [--update] [--strict] [FILE] [--url URL] [-- COMMAND...]",
		Short: "Check a server's tools, prompts and resources for breaking changes",
		Long: `Check a server's tools, prompts and resources against a lock file, and sort each
change into breaking, compatible or wording.

Exit status: 0 nothing breaks; 1 a change is breaking, or with --strict there is
any; 2 the file or the server's catalogue could not be read.`,
		Example: `  conformance lock --update mcp.lock.json -- node server.js
  conformance lock mcp.lock.json -- node server.js`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			files, err := readTarget(args)
			if err != nil {
				return err
			}
			l.settings, err = config.Read(mcpconform.Files(), cfg)
			if err != nil {
				return err
			}
			if len(files) == 0 {
				files = []string{l.settings.Project.Lock}
			}
			if len(files) != 1 || files[0] == "" {
				return errors.New("lock takes one FILE, unless the project file has the key lock, and the server's command after --; see conformance lock --help")
			}
			l.file = files[0]
			if sameFile(l.file, l.json) {
				return errors.New("--json names the lock file, which the report would replace")
			}
			return l.run(cmd.Context())
		},
	}
	readTarget = targetFlags(cmd, &cfg)
	f := cmd.Flags()
	f.Lookup("revision").Usage = "lock this `REVISION` (default: the file's, or else the newest of the server's oldest era)"
	f.BoolVar(&l.update, "update", false, "write the file instead of failing on changes")
	f.BoolVar(&l.strict, "strict", false, "fail on any change")
	f.StringVar(&l.json, "json", "", "also write the changes as JSON to `FILE`; - is stdout")
	return cmd
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errX == nil && errY == nil && os.SameFile(x, y)
}

func (l *locker) run(ctx context.Context) error {
	text := os.Stdout
	if l.json == "-" {
		text = os.Stderr
	}
	status, trouble := 0, ""
	changes, verdict, err := l.compare(ctx)
	if err != nil {
		complain(err)
		status, trouble = 2, err.Error()
	} else {
		fmt.Fprintf(text, "%s%s%s\n", report.PlainLines(changes.Text()), l.growth.Text(), report.Plain(verdict))
		if !l.update && (changes.Count(lock.Breaking) > 0 || l.strict && len(changes) > 0) {
			fmt.Fprintln(text, "If these changes are meant, run again with --update.")
			status = 1
		}
	}
	if l.json == "" {
		return exitStatus(status)
	}
	data, err := changes.JSON(status, trouble, l.growth)
	if err == nil {
		err = writeTo(l.json, report.PlainJSON(data))
	}
	if err != nil {
		complain(err)
		if status == 0 {
			status = 2
		}
	}
	return exitStatus(status)
}

// revision returns the one to lock. A project's may be all, which is meant for its runs.
func (l *locker) revision(locked *lock.Catalogue) (string, error) {
	given := l.settings.Given.Revision
	switch {
	case given == detect.AllRevisions:
		return "", errors.New("a lock holds one revision; use a file for each")
	case locked != nil && !l.update && given != "" && given != string(locked.Revision):
		return "", fmt.Errorf("%s locks revision %s; leave out --revision, or add --update", l.file, locked.Revision)
	}
	return given, nil
}

func (l *locker) compare(ctx context.Context) (changes lock.Changes, verdict string, err error) {
	locked, err := lock.Open(l.file, l.update)
	if err != nil {
		return nil, "", err
	}
	revision, err := l.revision(locked)
	if err != nil {
		return nil, "", err
	}
	if err := l.settings.FindServer(); err != nil {
		return nil, "", err
	}
	printClientNotes(l.settings)
	live, err := lock.ReadServer(ctx, l.settings, revision, locked)
	if err != nil {
		return nil, "", err
	}
	l.growth = lock.TokenGrowth(locked, live)
	if locked != nil {
		changes = lock.Compare(locked, live)
	}
	switch {
	case locked == nil:
		verdict = fmt.Sprintf("WROTE  %s  %s", l.file, live.Summary())
	case len(changes) == 0:
		return nil, fmt.Sprintf("UNCHANGED  %s  %s", l.file, live.Summary()), nil
	case l.update:
		verdict = fmt.Sprintf("UPDATED  %s  %s", l.file, changes.Summary())
	case changes.Count(lock.Breaking) > 0:
		return changes, "BREAKING  " + changes.Summary(), nil
	case l.strict:
		return changes, "CHANGED  " + changes.Summary(), nil
	default:
		return changes, "COMPATIBLE  " + changes.Summary(), nil
	}
	return changes, verdict, live.Save(l.file)
}
