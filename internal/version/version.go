// Package version says which build of a program is running.
package version

import (
	"runtime/debug"
	"slices"
)

// release is set by the linker, in .ci/release.
var release string

// String returns the release's version, else the module's, else the commit.
func String() string {
	if release != "" {
		return release
	}
	return of(buildInfo())
}

// Cgo reports whether the program was built with cgo.
func Cgo() bool { return setting(buildInfo(), "CGO_ENABLED") == "1" }

func buildInfo() *debug.BuildInfo {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info
	}
	return &debug.BuildInfo{}
}

func of(info *debug.BuildInfo) string {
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
