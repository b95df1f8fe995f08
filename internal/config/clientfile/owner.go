package clientfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// ownerOf returns the client whose file this is, or nil if its name, place and shape leave a doubt.
func ownerOf(path string, root any, e entry) *client {
	name := strings.ToLower(filepath.Base(path))
	folder := strings.ToLower(filepath.Base(filepath.Dir(path)))
	above := filepath.Base(filepath.Dir(filepath.Dir(path)))
	ofVSCode := folder == ".vscode" || folder == "user" && (above == "Code" || above == "Code - Insiders")
	switch {
	case name == "claude_desktop_config.json":
		return claudeDesktop
	case name == ".mcp.json" || name == ".claude.json" || folder == ".claude":
		return claudeCode
	case name == "mcp.json" && folder == ".cursor":
		return cursor
	case name == "mcp.json" && ofVSCode:
		return vsCode
	case e.section == "mcp.servers" && (name == "settings.json" && ofVSCode || filepath.Ext(name) == ".code-workspace"):
		return vsCode
	case name == "mcp_config.json" && (folder == ".codeium" || strings.HasPrefix(folder, "windsurf")):
		return windsurf
	case name == "settings.json" && folder == ".gemini":
		return gemini
	case name == "settings.json" && (folder == ".zed" || folder == "zed" || e.section == "context_servers"):
		return zed
	case name == "opencode.json" || name == "opencode.jsonc" || jsonval.String(root, "$schema") == "https://opencode.ai/config.json":
		return opencode
	case name == "config.toml" && (folder == ".codex" || e.section == "mcp_servers" && !strings.HasPrefix(folder, ".")):
		return codex // other clients have the same table, in hidden folders of their own
	}
	return nil
}

// projectOf returns the project that a file belongs to, or "" for a user's own file.
func projectOf(path string, d dialect) string {
	dir := filepath.Dir(path)
	name := strings.ToLower(filepath.Base(path))
	folder := filepath.Base(dir)
	switch {
	case name == ".mcp.json" || filepath.Ext(name) == ".code-workspace":
		return dir
	case folder == ".vscode":
		return filepath.Dir(dir)
	case folder == ".cursor" || d.folder != "" && folder == d.folder:
		return projectAbove(dir)
	case d.braces && slices.Contains([]string{"opencode.json", "opencode.jsonc"}, name) && !isOpencodeHome(dir):
		return dir
	}
	return ""
}

// projectAbove returns the folder that holds a client's hidden folder, unless that is the user's home.
func projectAbove(hidden string) string {
	home, _ := os.UserHomeDir() // without one, no file is the user's own
	parent := filepath.Dir(hidden)
	if parent == filepath.Clean(home) {
		return ""
	}
	return parent
}

func isOpencodeHome(dir string) bool {
	parent := filepath.Dir(dir)
	return filepath.Base(dir) == "opencode" && (filepath.Base(parent) == ".config" || parent == filepath.Clean(os.Getenv("XDG_CONFIG_HOME")))
}
