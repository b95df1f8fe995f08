package clientfile

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/secret"
)

var (
	settingName  = regexp.MustCompile(`(?i)(^|_)(env|environment|stage|profile|mode|level|log|transport|host|hostname)$`)
	settingValue = regexp.MustCompile(`(?i)^(production|development|critical|disabled|read-?only|read-?write|streamable-?http|localhost|127\.0\.0\.1)$`)
	plainHeader  = regexp.MustCompile(`(?i)^(accept(-\w+)?|content-type|mcp-protocol-version|origin):`)
)

// Secrets returns what no output may hold: all that is given for the server,
// save what is surely no credential. Hiding "production" or a folder would spoil
// messages, and make goldens depend on how the server was given its environment.
func (s *Server) Secrets() *secret.Set {
	from := secret.Sources{Inherited: append(os.Environ(), s.Public...), URL: s.URL, Command: s.Command}
	for _, entry := range slices.Concat(s.Env, s.Private) {
		if name, value, _ := strings.Cut(entry, "="); !secret.Named(name) && isSetting(name, value) {
			from.Inherited = append(from.Inherited, entry) // still hidden under a name that suggests a secret
		} else {
			from.Env = append(from.Env, entry)
		}
	}
	from.Header = slices.DeleteFunc(slices.Clone(s.Header), plainHeader.MatchString)
	return secret.Find(from)
}

func isSetting(name, value string) bool {
	return settingName.MatchString(name) && settingValue.MatchString(value) || isPath(value)
}

// isPath reports whether value names a folder of this machine, or something in one. The top
// of the disk does not count, since a key in base64 may start with a slash.
func isPath(value string) bool {
	isFolder := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir() && filepath.Dir(path) != path
	}
	return filepath.IsAbs(value) && !strings.ContainsAny(value, "?=@;") && (isFolder(value) || isFolder(filepath.Dir(value)))
}
