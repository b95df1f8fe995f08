package process

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/internal/roots"
)

// folderFor returns the folder in which a command runs, given the call's cwd, which may be empty.
// The roots only say where a relative path starts: a command could leave them with cd anyway.
func folderFor(cwd string, rootDirs []string) (string, error) {
	if cwd == "~" || len(cwd) > 1 && cwd[0] == '~' && os.IsPathSeparator(cwd[1]) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("expanding ~ in cwd: %w", err)
		}
		cwd = filepath.Join(home, cwd[1:])
	}
	candidates := []string{cwd}
	if !filepath.IsAbs(cwd) {
		candidates = startingFolders(rootDirs)
		for i, base := range candidates {
			candidates[i] = filepath.Join(base, cwd)
		}
	}
	if cwd == "" && len(candidates) == 0 {
		return "", nil // the server's folder has been removed, and a command may still cd to another
	}
	for _, dir := range candidates {
		info, err := os.Stat(dir)
		switch {
		case errors.Is(err, os.ErrNotExist):
			continue
		case err != nil:
			return "", fmt.Errorf("cwd cannot be used: %w", err)
		case !info.IsDir():
			return "", fmt.Errorf("cwd is not a folder: %s", dir)
		}
		return dir, nil
	}
	return "", fmt.Errorf("cwd does not exist: %s", cmp.Or(strings.Join(candidates, " or "), cwd))
}

// startingFolders returns where a relative path may start, the likeliest first. A desktop client
// starts the server in / or in a folder of its own, so that one counts only if it is within a root.
func startingFolders(rootDirs []string) []string {
	var folders []string
	working, err := os.Getwd()
	isInside := false
	for _, dir := range rootDirs {
		root, err := roots.New([]string{dir})
		if err != nil {
			continue // it has been removed, which must not stop commands elsewhere
		}
		_, err = root.Resolve(working)
		isInside = isInside || err == nil
		folders = append(folders, root.Dirs()...)
	}
	if err == nil && (isInside || len(folders) == 0) {
		folders = slices.Insert(folders, 0, working)
	}
	return slices.Compact(folders)
}
