package walk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
)

// maxRuleBytes limits an ignore file or a git configuration file.
const maxRuleBytes = 4 << 20

var errTooLarge = fmt.Errorf("larger than %d MiB, so its rules are not applied", maxRuleBytes>>20)

// The sources of rules, strongest first. Any match from a stronger source
// wins, however far up its file lies.
const (
	fromRgignore = iota
	fromIgnore
	fromGitignore
	fromExclude
	fromGlobal
	sources
)

// A layer is one ignore file, linked to the next of its source further up.
type layer struct {
	rules  *ruleSet
	offset int // where the part of a path that the rules see begins
	outer  *layer
}

// A scope holds the rules in force in a folder.
type scope struct {
	layers [sources]*layer
	inRepo bool
}

func (s *scope) empty() bool { return s.layers == [sources]*layer{} }

func (s *scope) push(source int, rules *ruleSet, offset int) {
	if rules != nil {
		s.layers[source] = &layer{rules, offset, s.layers[source]}
	}
}

func (s *scope) judge(path, name string, isDir bool) verdict {
	for _, l := range s.layers {
		for ; l != nil; l = l.outer {
			if v := l.rules.judge(path[l.offset:], name, isDir); v != unmatched {
				return v
			}
		}
	}
	return unmatched
}

// markers says which of the entries that bear on ignoring a folder may have.
type markers struct{ repo, gitignore, ignore, rgignore bool }

func markersIn(entries []entry) (m markers) {
	for _, e := range entries {
		switch e.name {
		case ".git", ".jj":
			m.repo = true
		case ".gitignore":
			m.gitignore = true
		case ".ignore":
			m.ignore = true
		case ".rgignore":
			m.rgignore = true
		}
	}
	return m
}

// A loader reads the ignore files of one walk.
type loader struct {
	problem    func(path string, err error)
	global     *ruleSet
	globalRead bool
}

// above returns the rules that dir inherits from the folders above it.
func (l *loader) above(dir string) scope {
	parent := filepath.Dir(dir)
	if parent == dir {
		return scope{}
	}
	prefix := withSeparator(parent)
	return l.enter(l.above(parent), prefix, len(prefix), markers{true, true, true, true})
}

// enter adds to s the rules of dir, which ends in a separator.
func (l *loader) enter(s scope, dir string, offset int, m markers) scope {
	if m.repo && isRepository(dir) {
		// An outer repository's rules stop at the border of an inner one.
		s.inRepo = true
		clear(s.layers[fromGitignore:])
		if !l.globalRead {
			l.global = l.load(l.globalIgnorePath())
			l.globalRead = true
		}
		s.push(fromGlobal, l.global, offset)
		s.push(fromExclude, l.load(l.excludePath(dir)), offset)
	}
	if m.gitignore && s.inRepo {
		s.push(fromGitignore, l.load(dir+".gitignore"), offset)
	}
	if m.ignore {
		s.push(fromIgnore, l.load(dir+".ignore"), offset)
	}
	if m.rgignore {
		s.push(fromRgignore, l.load(dir+".rgignore"), offset)
	}
	return s
}

func (l *loader) load(path string) *ruleSet { return parseRules(l.read(path)) }

// read returns a file's text. A file that is absent is no problem.
func (l *loader) read(path string) string {
	if path == "" {
		return ""
	}
	text, err := readLimited(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		l.problem(path, err)
	}
	return strings.TrimPrefix(text, "\uFEFF") // git skips this mark, and decodes nothing
}

func readLimited(path string) (string, error) {
	h, err := open(path, true)
	if err != nil {
		return "", err
	}
	defer h.Close()
	if _, err := h.Size(); err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(h, maxRuleBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxRuleBytes {
		return "", errTooLarge
	}
	return string(data), nil
}
