package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// output is where a report goes.
type output struct {
	json, junit, html string
	verbose           bool
}

// reportFile is a format that was asked for.
type reportFile struct {
	flag, path string
	encode     func(*report.Report) ([]byte, error)
}

// flags adds the flags, and has the command check them before it runs.
func (o *output) flags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&o.json, "json", "", "also write the report as JSON to `FILE`; - is stdout")
	f.StringVar(&o.junit, "junit", "", "also write it as JUnit XML to `FILE`")
	f.StringVar(&o.html, "html", "", "also write it as one web page to `FILE`")
	f.BoolVarP(&o.verbose, "verbose", "v", false, "list every result, with the replies to your own scenarios")
	cmd.PreRunE = func(*cobra.Command, []string) error { return o.check() }
}

func (o *output) files() []reportFile {
	var files []reportFile
	for _, f := range []reportFile{
		{"--json", o.json, func(r *report.Report) ([]byte, error) { return report.PlainJSON(report.JSON(r)), nil }},
		{"--junit", o.junit, func(r *report.Report) ([]byte, error) { return report.JUnit(r), nil }},
		{"--html", o.html, report.HTML},
	} {
		if f.path == "/dev/stdout" {
			f.path = "-"
		}
		if f.path != "" {
			files = append(files, f)
		}
	}
	return files
}

// check finds the faults that would otherwise cost a whole run.
func (o *output) check() error {
	files := o.files()
	for i, f := range files {
		for _, other := range files[:i] {
			if f.path != os.DevNull && sameFile(f.path, other.path) {
				return fmt.Errorf("%s and %s both name %s; give each a file of its own", other.flag, f.flag, f.path)
			}
		}
		if f.path == "-" {
			continue
		}
		if err := textfile.Writable(f.path); err != nil {
			return fmt.Errorf("cannot write %s (%s): %w", f.path, f.flag, err)
		}
	}
	return nil
}

// write writes a report, and returns the exit status as an error. runErr is why
// the run ended early, if it did.
func (o *output) write(rep *report.Report, runErr error) error {
	text, errs := os.Stdout, []error{runErr}
	for _, f := range o.files() {
		if f.path == "-" {
			text = os.Stderr
		}
		errs = append(errs, f.write(rep))
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		fmt.Fprint(text, report.Annotations(rep, os.Getenv("GITHUB_WORKSPACE")))
		// Nobody asked for the summary, so it does not decide the status: a container may lack its file.
		if err := appendJobSummary(rep, os.Getenv("GITHUB_STEP_SUMMARY")); err != nil {
			complain(fmt.Errorf("cannot write the job summary: %w", err))
		}
	}
	// Without a server there is nothing to say but the error.
	if runErr == nil || len(rep.Server.Revisions) > 0 {
		report.Text{Out: text, Colour: report.WantsColour(text), Verbose: o.verbose}.Write(rep)
	}
	status := rep.ExitCode()
	if err := errors.Join(errs...); err != nil {
		complain(err)
		if status == 0 {
			status = 2
		}
	}
	return exitStatus(status)
}

func (f reportFile) write(rep *report.Report) error {
	data, err := f.encode(rep)
	if err != nil {
		return fmt.Errorf("%s: %w", f.flag, err)
	}
	return writeTo(f.path, data)
}

// writeTo replaces a file, or writes to stdout if path is -.
func writeTo(path string, data []byte) error {
	if path == "-" {
		_, err := os.Stdout.Write(data)
		return err
	}
	return textfile.Write(path, data)
}

func appendJobSummary(rep *report.Report, path string) error {
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	info, err := f.Stat()
	if err == nil {
		// Half of what is left, so that later runs in the same step find room too.
		room := report.MaxJobSummary - int(info.Size())
		if summary := report.JobSummary(rep, room/2); len(summary) <= room {
			_, err = io.WriteString(f, summary)
		} else {
			err = errors.New("it has reached GitHub's limit of 1 MiB")
		}
	}
	return errors.Join(err, f.Close())
}
