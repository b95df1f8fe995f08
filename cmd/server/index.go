package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcpconform/mcpconform/tools/symbols"
)

func newIndexCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "index [DIR]",
		Short: "Build the index of search_symbols ahead of time, for DIR or else the roots",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.roots = append(o.roots, args...)
			config, err := o.config(cmd)
			if err != nil {
				return err
			}
			start := time.Now()
			bar := newBar(cmd.ErrOrStderr())
			summary, err := symbols.Index(cmd.Context(), config, bar.show)
			bar.clear()
			if err != nil && cmd.Context().Err() != nil {
				return errors.New("interrupted; the next run goes on from here")
			} else if err != nil {
				return err
			}
			for _, note := range summary.Notes {
				fmt.Fprintln(cmd.ErrOrStderr(), note)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Indexed %s in %s (%.1f s).\n",
				pluralize(summary.Symbols, "symbol"), pluralize(summary.Files, "file"), time.Since(start).Seconds())
			return err
		},
	}
}

func pluralize(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// A bar shows progress: on a terminal as one line that changes, elsewhere as a line for each quarter.
type bar struct {
	out      io.Writer
	terminal bool
}

func newBar(out io.Writer) bar {
	f, ok := out.(*os.File)
	return bar{out, ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (b bar) show(_ string, done, total int) {
	const width = 20
	steps := 4
	before := ""
	after := "\n"
	if b.terminal {
		steps = 200
		before = "\r\x1b[K"
		after = ""
	}
	if steps*done/total > steps*(done-1)/total {
		fmt.Fprintf(b.out, "%s[%-*s] %d/%d files%s", before, width, strings.Repeat("=", width*done/total), done, total, after)
	}
}

func (b bar) clear() {
	if b.terminal {
		fmt.Fprint(b.out, "\r\x1b[K")
	}
}
