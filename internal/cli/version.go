// Package cli holds what the command lines of both programs share: their version and shell completion.
package cli

import (
	"runtime/debug"
	"slices"
)

// release is set by the linker, in .ci/release.
var release string

// Version returns the release's version, else the module's, else the commit.
func Version() string {
	if release != "" {
		return release
	}
	return versionOf(buildInfo())
}

// Cgo reports whether the program was built with cgo.
func Cgo() bool { return setting(buildInfo(), "CGO_ENABLED") == "1" }

func buildInfo() *debug.BuildInfo {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info
	}
	return &debug.BuildInfo{}
}

func versionOf(info *debug.BuildInfo) string {
	const unknown, shortCommit = "(devel)", 12
	if v := info.Main.Version; v != "" && v != unknown {
		return v
	}
	commit := setting(info, "vcs.revision")
	if commit == "" {
		return unknown
	}
	commit = commit[:min(len(commit), shortCommit)]
	if setting(info, "vcs.modified") == "true" {
		commit += "+dirty"
	}
	return commit
}

func setting(info *debug.BuildInfo, key string) string {
	if i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == key }); i >= 0 {
		return info.Settings[i].Value
	}
	return ""
}
