package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/fuzz"
)

func fuzzCommand() *cobra.Command {
	var cfg config.Config
	var opts fuzz.Options
	var out output
	var readTarget targetReader
	cmd := &cobra.Command{
		Use:   "fuzz [flags] [--url URL] [-- COMMAND...]",
		Short: "Call the tools that you allow with generated arguments, and save what breaks as scenarios",
		Example: `  conformance fuzz --call-read-only -- node server.js
  conformance fuzz --call search,convert --seed 7 --count 1000 --url http://127.0.0.1:3000/mcp`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			own, err := readTarget(args)
			switch {
			case err != nil:
				return err
			case len(own) > 0:
				return fmt.Errorf("unexpected argument %q; the server's command goes after --", own[0])
			case opts.Count < 1:
				return fmt.Errorf("--count is %d; want 1 or more", opts.Count)
			case !cmd.Flags().Changed("seed"):
				opts.Seed = uint64(rand.Uint32())
			}
			rep, err := fuzz.Run(cmd.Context(), mcpconform.Files(), cfg, opts)
			if rep == nil {
				return err
			}
			return out.write(rep, err)
		},
	}
	readTarget = targetFlags(cmd, &cfg)
	out.flags(cmd)
	f := cmd.Flags()
	f.Lookup("revision").Usage = "fuzz in this `REVISION`, or all (default: the newest that the server speaks)"
	f.StringSliceVar(&cfg.Call, "call", nil, "fuzz this `TOOL`")
	f.BoolVar(&cfg.CallReadOnly, "call-read-only", false, "fuzz every tool that is annotated as read-only")
	f.Uint64Var(&opts.Seed, "seed", 0, "make the calls that the number `N` decides (default: a random one)")
	f.IntVar(&opts.Count, "count", fuzz.DefaultCount, "make `N` calls of each tool")
	f.StringVar(&opts.Dir, "save", "", "save findings as scenarios in `DIR` (default: "+fuzz.DefaultDir+", or fuzz among the project's scenarios)")
	f.StringVar(&cfg.Profile, "profile", "", "start the server as a built-in profile or a file says, by `NAME`")
	f.StringVar(&cfg.Baseline, "baseline", "", "excuse the known failures in `FILE`")
	f.BoolVar(&cfg.Strict, "strict", false, "fail on warnings too")
	return cmd
}
