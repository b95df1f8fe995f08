package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// dataFolder resolves the folder that the user named, or else the default. It
// creates nothing.
func dataFolder(named string) (string, error) {
	if named == "" {
		return defaultDataFolder(runtime.GOOS), nil
	}
	switch info, err := os.Stat(named); {
	case err == nil && !info.IsDir():
		return "", fmt.Errorf("the data folder %s is not a folder", named)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the data folder: %w", err)
	}
	return filepath.Abs(named)
}

// defaultDataFolder is empty for a user without a home, as in some containers,
// which should not stop the families that store nothing.
func defaultDataFolder(goos string) string {
	home, _ := os.UserHomeDir()
	var bases []string
	switch goos {
	case "windows":
		bases = []string{os.Getenv("LOCALAPPDATA")}
	case "darwin":
		bases = []string{filepath.Join(home, "Library", "Application Support")}
	default:
		bases = []string{os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")}
	}
	for _, base := range bases {
		if filepath.IsAbs(base) {
			return filepath.Join(base, "mcpconform")
		}
	}
	return ""
}
