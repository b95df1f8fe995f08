package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/textfile"
)

// output is where a report goes.
type output struct {
	json    string
	verbose bool
}

func (o *output) flags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&o.json, "json", "", "also write the report as JSON to `FILE`; - is stdout")
	f.BoolVarP(&o.verbose, "verbose", "v", false, "list every result")
}

// write writes a report, and returns the exit status as an error. runErr is why
// the run ended early, if it did.
func (o *output) write(rep *mcpconform.Report, runErr error) error {
	text := os.Stdout
	if o.json == "-" {
		text = os.Stderr
	}
	// Without a server there is nothing to say but the error.
	if runErr == nil || len(rep.Server.Revisions) > 0 {
		report.Text{Out: text, Colour: report.WantsColour(text), Verbose: o.verbose}.Write(rep)
	}
	var err error
	switch o.json {
	case "":
	case "-":
		_, err = os.Stdout.Write(report.JSON(rep))
	default:
		err = textfile.Write(o.json, report.JSON(rep))
	}
	status := rep.ExitCode()
	if err = errors.Join(runErr, err); err != nil {
		if complain(err); status == 0 {
			status = 2
		}
	}
	return exitStatus(status)
}
