package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// AddCompletion adds the completion command to root, which must have its other commands.
// A flag's value is completed by the function under the flag's name, or else by
// the word that its help has for the value: FILE, DIR, or neither.
func AddCompletion(root *cobra.Command, byFlag map[string]cobra.CompletionFunc) {
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			complete, named := byFlag[f.Name]
			switch value, _ := pflag.UnquoteUsage(f); {
			case named:
			case value == "FILE", f.NoOptDefVal != "":
				return // the shell offers files, and a switch has no value
			case value == "DIR":
				complete = Folders
			default:
				complete = cobra.NoFileCompletions
			}
			_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // fails only if the command has set its own
		})
	}
	addCommand(root)
}

func addCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	i := slices.IndexFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == "completion" })
	cmd := root.Commands()[i]
	cmd.Short = "Print a script that completes commands in bash, zsh, fish or PowerShell"
	cmd.Example = fmt.Sprintf(`  source <(%[1]s completion bash)
  source <(%[1]s completion zsh)
  %[1]s completion fish | source
  %[1]s completion powershell | Out-String | Invoke-Expression`, root.Name())
	// Left to itself, cobra answers an unknown shell with help, which would then be run as a script.
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return fmt.Errorf("name a shell: bash, zsh, fish or powershell; see %s --help", cmd.CommandPath())
	}
}

// Folders completes the name of a folder.
func Folders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// OneOf completes one of the choices, each of which may end in a tab and a description.
func OneOf(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return slices.DeleteFunc(choices(), func(c string) bool { return !strings.HasPrefix(c, typed) }), cobra.ShellCompDirectiveNoFileComp
	}
}

// ListOf completes the last item of a comma-separated list, with a choice that is not yet in it.
func ListOf(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		before := typed[:strings.LastIndex(typed, ",")+1]
		var found []cobra.Completion
		for _, c := range choices() {
			if strings.HasPrefix(before+c, typed) && !slices.Contains(strings.Split(before, ","), c) {
				found = append(found, before+c)
			}
		}
		return found, cobra.ShellCompDirectiveNoFileComp
	}
}
