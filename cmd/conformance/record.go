package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/record"
)

func recordCommand() *cobra.Command {
	var cfg config.Config
	cmd := &cobra.Command{
		Use:   "record DIR [-- COMMAND...]",
		Short: "Stand in for a stdio server, and write a client's conversation with it as a scenario",
		Long: `Stand in for a stdio server, and write a client's conversation with it as a scenario.

Put this command where the client's configuration has the server's. Each conversation
becomes a new file in DIR, with goldens in DIR/golden. The exit status is the server's.
Without a command, the project file says how to start the server.`,
		Example: `  conformance record recordings -- node server.js
  conformance run recordings -- node server.js`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			dash := cmd.ArgsLenAtDash()
			if dash == 1 {
				cfg.Command = args[1:]
			}
			if len(args) == 0 || args[0] == "" || (dash != 1 || len(args) < 2) && (dash >= 0 || len(args) > 1) {
				return errRecordUsage
			}
			return recordInto(cmd.Context(), args[0], cfg)
		},
	}
	projectFlag(cmd, &cfg)
	return cmd
}

var errRecordUsage = errors.New("record needs one folder, then -- and the server's command")

// recordInto starts the server as a scenario would find it, so that the recording can be replayed.
func recordInto(ctx context.Context, dir string, cfg config.Config) (err error) {
	var target []string
	if cfg.Project != "" {
		dir, err = filepath.Abs(dir)
		if err != nil {
			return err
		}
		cfg.Project, err = filepath.Abs(cfg.Project)
		if err != nil {
			return err
		}
		target = []string{"--project", cfg.Project}
	}
	if len(cfg.Command) > 0 {
		target = slices.Concat(target, []string{"--"}, cfg.Command)
	}
	settings, err := config.Check(mcpconform.Files(), cfg)
	switch {
	case err != nil:
		return err
	case settings.URL != "":
		return fmt.Errorf("record stands in only for a stdio server, and %s has a url", settings.Project.File)
	case len(settings.Command) == 0:
		return errRecordUsage
	}
	launcher, err := settings.NewLauncher(ctx)
	if err != nil {
		return err
	}
	defer launcher.Close()
	folders := launcher.ScratchFolders()
	confined, err := launcher.Profile.Confine(ctx, *launcher.Target, folders)
	if err != nil {
		return err
	}
	// A client starts this program anywhere, but $CWD is to be the project's folder, as in a replay.
	if cfg.Project != "" && len(cfg.Command) == 0 {
		if err := os.Chdir(settings.Project.Dir); err != nil {
			return err
		}
	}
	server := record.Server{
		Cmd: confined.Cmd(confined.Command), Secrets: settings.Secrets, Target: target,
		Folders: []golden.Mask{{Name: "$WORK", Value: folders.Work}, {Name: "$DATA", Value: folders.Data}},
	}
	status, err := record.Proxy(dir, server, func(note string) { complain(errors.New(note)) })
	if err != nil || status == 0 {
		return err
	}
	return exitStatus(status)
}
