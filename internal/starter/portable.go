package starter

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// fromAFolder matches the start of a word that can only be a path.
var fromAFolder = regexp.MustCompile(`^(\.\.?|[A-Za-z]:|\$(WORK|DATA)|\$\{(WORK|DATA)\})$`)

// Portable returns a server that was described on Windows, for the project in dir, as Linux can start it
// too. The workflow runs there. Paths get forward slashes, and the program loses its .exe, which Windows adds again.
func (s Server) Portable(dir string) Server {
	s.Command = slices.Clone(s.Command)
	s.Env = slices.Clone(s.Env)
	for i, word := range s.Command {
		s.Command[i] = portableWord(dir, word)
	}
	for i, entry := range s.Env {
		s.Env[i] = portableWord(dir, entry)
	}
	if len(s.Command) > 0 {
		program := strings.ReplaceAll(s.Command[0], `\`, "/")
		if extension := filepath.Ext(program); strings.EqualFold(extension, ".exe") {
			program = strings.TrimSuffix(program, extension)
		}
		s.Command[0] = program
	}
	return s
}

// portableWord changes a path, which may follow an equals sign. Other backslashes, as in DOMAIN\user or a regexp, are kept.
func portableWord(dir, word string) string {
	start := strings.IndexByte(word, '=') + 1
	first, _, hasBackslash := strings.Cut(word[start:], `\`)
	if !hasBackslash || first == "" {
		return word
	}
	info, err := os.Stat(filepath.Join(dir, first))
	if fromAFolder.MatchString(first) || err == nil && info.IsDir() {
		return word[:start] + strings.ReplaceAll(word[start:], `\`, "/")
	}
	return word
}

// Backslashed returns the words and variables that have a backslash, which Linux would not take for a separator.
func (s Server) Backslashed() []string {
	return slices.DeleteFunc(slices.Concat(s.Command, s.Env), func(word string) bool { return !strings.Contains(word, `\`) })
}
