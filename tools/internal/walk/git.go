package walk

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// isRepository counts Jujutsu's too, which also obey .gitignore.
func isRepository(dir string) bool {
	if _, err := os.Stat(dir + ".git"); err == nil {
		return true
	}
	_, err := os.Stat(dir + ".jj")
	return err == nil
}

// excludePath finds info/exclude for the repository at dir. In a submodule or
// a linked work tree, .git is a file that points to the real folder.
func (l *loader) excludePath(dir string) string {
	gitDir := dir + ".git"
	if info, err := os.Stat(gitDir); err == nil && !info.IsDir() {
		target, ok := strings.CutPrefix(l.read(gitDir), "gitdir: ")
		if !ok {
			return ""
		}
		gitDir = followPointer(dir, target)
		if common := l.read(filepath.Join(gitDir, "commondir")); common != "" {
			gitDir = followPointer(gitDir, common)
		}
	}
	return filepath.Join(gitDir, "info", "exclude")
}

func followPointer(base, text string) string {
	path, _, _ := strings.Cut(text, "\n")
	path = strings.TrimSuffix(path, "\r")
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// globalIgnorePath returns core.excludesFile, or git's default for it.
func (l *loader) globalIgnorePath() string {
	home, _ := os.UserHomeDir() // without a home, the paths under it are empty
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), under(home, ".config"))
	for _, config := range []string{
		os.Getenv("GIT_CONFIG_GLOBAL"),
		under(home, ".gitconfig"),
		under(xdg, "git/config"),
		cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
	} {
		if config == os.DevNull { // the usual way to turn a configuration off
			continue
		}
		path, ok := excludesFile(l.read(config))
		if !ok {
			continue
		}
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			return under(home, rest)
		}
		if path == os.DevNull {
			return ""
		}
		return path
	}
	return under(xdg, "git/ignore")
}

func under(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}

// excludesFile returns the last core.excludesFile of a git configuration.
// Like ripgrep, it does not follow includes.
func excludesFile(config string) (path string, found bool) {
	inCore := false
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inCore = strings.EqualFold(header, "core")
		}
		key, value, ok := strings.Cut(line, "=")
		if ok && inCore && strings.EqualFold(strings.TrimSpace(key), "excludesfile") {
			path = configValue(value)
			found = true
		}
	}
	return path, found
}

// configValue removes quotes, escapes and a trailing comment.
func configValue(raw string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(raw) && (quoted || raw[i] != '#' && raw[i] != ';'); i++ {
		if raw[i] == '"' {
			quoted = !quoted
			continue
		}
		if raw[i] == '\\' && i+1 < len(raw) {
			i++
		}
		value = append(value, raw[i])
	}
	return strings.TrimSpace(string(value))
}
