// Command server is mcpconform's reference MCP server. See docs/server/README.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform/cmd/server/internal/serve"
	"github.com/mcpconform/mcpconform/internal/cli"
	"github.com/mcpconform/mcpconform/tools"
)

func main() {
	if err := newCommand().ExecuteContext(untilSignalled()); err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

type options struct {
	roots    []string
	data     string
	tools    string
	text     string
	maxReply int
	callRate int
	http     httpOptions
}

func newCommand() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "server",
		Short: "Serve mcpconform's reference tools over MCP, on stdio or HTTP",
		Example: `  server --root ~/project
  server --tools search,symbols --text prose
  server --http 127.0.0.1:8080 --no-auth
  server --http 127.0.0.1:8080 --oauth-issuer https://id.example.com --oauth-subject alice`,
		Version:       cli.Version(),
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	cmd.SetVersionTemplate(cmd.VersionTemplate() + buildNote())
	index := newIndexCommand(&o)
	index.Example = "  server index ~/project"
	index.ValidArgsFunction = cli.Folders
	cmd.AddCommand(index)
	f := cmd.PersistentFlags()
	f.StringArrayVar(&o.roots, "root", nil, "let tools reach `DIR`; repeatable (default $MCPCONFORM_ROOT, else the working directory)")
	f.StringVar(&o.data, "data", "", "keep what tools store in `DIR` (default $MCPCONFORM_DATA, else mcpconform in the user's data folder)")
	f = cmd.Flags()
	f.StringVar(&o.tools, "tools", "", "comma-separated `LIST` of tool families, from "+strings.Join(familyNames(), ", ")+" (default $MCPCONFORM_TOOLS, else "+strings.Join(defaultFamilies(), ",")+")")
	f.StringVar(&o.text, "text", string(tools.TextBoth), "text blocks in results: `both|prose|json`")
	f.IntVar(&o.maxReply, "max-reply", tools.DefaultMaxReply, "cut or page a tool's reply so that it has at most `BYTES`, as it is sent")
	f.IntVar(&o.callRate, "calls-per-minute", serve.DefaultCallsPerMinute, "refuse tool calls beyond `N` a minute, from all clients together; 0 means no limit")
	f.AddFlagSet(o.http.flags())
	cli.AddCompletion(cmd, map[string]cobra.CompletionFunc{
		"tools": cli.ListOf(familyNames),
		"text": cli.OneOf(func() []string {
			return []string{string(tools.TextBoth), string(tools.TextProse), string(tools.TextJSON)}
		}),
	})
	return cmd
}

func (o options) run(cmd *cobra.Command) error {
	err := checkHTTPFlags(cmd.Flags())
	if err != nil {
		return err
	}
	if o.callRate < 0 {
		return fmt.Errorf("--calls-per-minute is %d; it must be positive, or 0 for no limit", o.callRate)
	}
	config, err := o.config(cmd)
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("tools") {
		o.tools = os.Getenv("MCPCONFORM_TOOLS")
	}
	dispatcher := serve.NewDispatcher("mcpconform-reference", cli.Version())
	serve.LimitCalls(dispatcher, o.callRate)
	stop, err := register(dispatcher, o.tools, config)
	if err != nil {
		return err
	}
	defer stop()
	if !cmd.Flags().Changed("http") {
		return serve.Stdio(cmd.Context(), dispatcher, cmd.InOrStdin(), cmd.OutOrStdout())
	}
	plan, err := o.http.plan(os.Getenv("MCPCONFORM_TOKEN"), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	return plan.serve(cmd.Context(), dispatcher, cmd.ErrOrStderr())
}

func (o options) config(cmd *cobra.Command) (tools.Config, error) {
	if !cmd.Flags().Changed("data") {
		o.data = os.Getenv("MCPCONFORM_DATA")
	} else if o.data == "" {
		// Most likely an unset variable, which should not lead to the user's own data.
		return tools.Config{}, errors.New("--data is empty; name a folder or leave the flag out")
	}
	c := tools.Config{Roots: o.roots, Text: tools.Text(o.text), MaxReply: o.maxReply}
	if c.MaxReply < tools.MinReply {
		return c, fmt.Errorf("--max-reply is %d; it must be %d or more", c.MaxReply, tools.MinReply)
	}
	if !slices.Contains([]tools.Text{tools.TextBoth, tools.TextProse, tools.TextJSON}, c.Text) {
		return c, fmt.Errorf("--text is %q; it must be both, prose or json", o.text)
	}
	if len(c.Roots) == 0 {
		c.Roots = filepath.SplitList(os.Getenv("MCPCONFORM_ROOT"))
	}
	if slices.Contains(c.Roots, "") {
		// Most likely an unset variable, which should not open up the working directory.
		return c, errors.New("a root is empty; use . for the working directory")
	}
	if len(c.Roots) == 0 {
		c.Roots = []string{"."}
	}
	var err error
	c.Data, err = dataFolder(o.data)
	return c, err
}

func buildNote() string {
	if cli.Cgo() {
		return "built with cgo: search_symbols indexes all its languages\n"
	}
	return "built without cgo: search_symbols indexes only Go\n"
}
