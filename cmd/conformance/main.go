// Conformance judges an MCP server. See "conformance help".
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/internal/cli"
	"github.com/mcpconform/mcpconform/internal/report"
)

// exitStatus is an error whose message has been given already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(execute()) }

// heapGoal makes the collector work harder near this size, where it would let the heap double.
const heapGoal = 384 << 20

func execute() int {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapGoal)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Left to itself, a closed stdout would end the runner before it has stopped the server.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := &cobra.Command{
		Use:   "conformance",
		Short: "Judge whether an MCP server follows the protocol and its tools do their job",
		Long: `Judge whether an MCP server follows the protocol and its tools do their job.

Exit status: 0 the server conforms; 1 it does not, or the baseline is stale;
2 nothing failed, but something could not be judged.`,
		Example: `  conformance run -- node server.js
  conformance run --url http://127.0.0.1:3000/mcp
  conformance explain jsonrpc.id-echo
  conformance init -- node server.js`,
		Version:       cli.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return errors.Join(cmd.Help(), exitStatus(2))
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(runCommand(), callCommand(), loginCommand(), logoutCommand(), lockCommand(), recordCommand(), fuzzCommand(), profileCommand(), listCommand(), showCommand(), explainCommand(), initCommand(), reportCommand())
	addCompletion(root)
	err := root.ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		complain(err)
		return 2
	}
	return 0
}

func complain(err error) { fmt.Fprintln(os.Stderr, "conformance:", report.PlainLines(err.Error())) }
