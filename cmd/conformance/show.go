package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/cli"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME",
		Short: "Print a built-in scenario, profile or fixture",
		Example: `  conformance show protocol/jsonrpc/id-types
  conformance show desktop-commander`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cli.OneOf(func() []string { return slices.Sorted(maps.Keys(builtinFiles())) }),
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := findBuiltin(args[0])
			if err != nil {
				return err
			}
			data, err := fs.ReadFile(mcpconform.Files(), file)
			if err == nil {
				_, err = os.Stdout.Write(data)
			}
			return err
		},
	}
}

// builtinFiles returns the paths of the built-in scenarios, profiles, fixtures and proofs, by their names.
func builtinFiles() map[string]string {
	files := map[string]string{}
	for _, root := range []string{"testdata/scripts", "fixtures"} {
		_ = fs.WalkDir(mcpconform.Files(), root, func(file string, entry fs.DirEntry, err error) error { // they are embedded
			if err == nil && !entry.IsDir() {
				name := strings.TrimPrefix(strings.TrimPrefix(file, "testdata/scripts/"), "fixtures/profiles/")
				files[strings.TrimSuffix(name, path.Ext(name))] = file
			}
			return nil
		})
	}
	return files
}

// lineSuffix is what follows a scenario's name where a failure cites it.
var lineSuffix = regexp.MustCompile(`(\.txtar|\.yaml)?(:\d+)?$`)

// findBuiltin also accepts the end of a name, if only one has it.
func findBuiltin(typed string) (string, error) {
	files := builtinFiles()
	name := strings.TrimPrefix(lineSuffix.ReplaceAllString(typed, ""), "testdata/scripts/")
	if file := files[name]; file != "" {
		return file, nil
	}
	all := slices.Sorted(maps.Keys(files))
	ending := slices.DeleteFunc(slices.Clone(all), func(other string) bool { return !strings.HasSuffix(other, "/"+name) })
	if len(ending) == 1 {
		return files[ending[0]], nil
	}
	hint := cmp.Or(suggest.Phrase(ending), suggest.Hint(name, all))
	return "", fmt.Errorf("no built-in scenario or profile is called %q (conformance list shows the scenarios)%s", typed, hint)
}
