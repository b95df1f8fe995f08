package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/cli"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/profile"
)

// addCompletion says what a shell offers for each flag and argument. By default that is files.
func addCompletion(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "explain":
			cmd.ValidArgsFunction = completeRule
		case "report":
			cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
		}
	}
	cli.AddCompletion(root, map[string]cobra.CompletionFunc{
		"suite":    cli.ListOf(builtinNames(func(s mcpconform.Scenario) string { return s.Suite })),
		"run":      cli.OneOf(builtinNames(func(s mcpconform.Scenario) string { return s.Name })),
		"revision": cli.OneOf(revisionNames),
		"profile":  completeProfile,
	})
}

func builtinNames(name func(mcpconform.Scenario) string) func() []string {
	return func() []string {
		scenarios, _ := mcpconform.List(mcpconform.Config{}) // a prompt is no place for an error
		var names []string
		for _, s := range scenarios {
			names = append(names, name(s))
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
}

func revisionNames() []string {
	names := []string{"all"}
	for _, r := range spec.Revisions() {
		names = append(names, string(r))
	}
	return names
}

func profileNames() []string { return profile.Names(mcpconform.Files()) }

// completeProfile leaves the shell to offer files when no built-in name fits.
func completeProfile(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names, _ := cli.OneOf(profileNames)(cmd, args, typed)
	return names, cobra.ShellCompDirectiveDefault
}

func completeRule(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return cli.OneOf(func() []string {
		var names []string
		for _, r := range spec.Builtin().Rules() {
			names = append(names, r.Area(), cobra.CompletionWithDesc(r.ID, string(r.Level)))
		}
		slices.Sort(names)
		return slices.Compact(names)
	})(cmd, args, typed)
}
