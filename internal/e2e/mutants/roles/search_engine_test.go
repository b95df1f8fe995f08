package roles

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const largeFile = 1 << 15

// searchFault is a bug of a search tool.
type searchFault int

const (
	soundSearch searchFault = iota
	abortsAtBadBytes
	hidesBadPattern
	takesDashForFlag
	staysShallow
	listsEveryFile
	searchesParent
	skipsLargeFiles
	ignoresLimit
	givesOneTooFew
	dropsUnendedLine
	followsLinks
	hidesMissingFolder
	staysOnTop
	keepsLastResults
	usesShell
	splitsNamesAtSpaces
	splitsPatternAtSpaces
	refusesBrackets
	garblesAccents
	holdsResultsBack
	ignoresStop
	refusesStop
	sharesResults
	hidesUnknownSearch
	repeatsAcrossPages
	skipsAcrossPages
)

// hit is a matching line, or a file whose name matches.
type hit struct {
	path string
	line int
	text string
}

// finder searches files. Its zero value looks for plain text in UTF-8 files.
type finder struct {
	regexp, gitignore, oldEncodings bool
	firstLineOnly                   bool
	remembersFiles                  bool // it lists a folder only once
	fault                           searchFault
	stopDelay                       time.Duration // how late the stop of a search in the background takes effect
	readDelay                       time.Duration // how long it takes to give a page of that search

	mu      sync.Mutex
	listed  map[string][]string
	earlier []hit
}

// files lists the files under a folder.
func (f *finder) files(dir string) ([]string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.listed[dir] != nil {
		return f.listed[dir], nil
	}
	if f.fault == searchesParent && dir != os.Getenv("SEARCH_ROOT") {
		dir = os.Getenv("SEARCH_ROOT")
	}
	ignored, _ := os.ReadFile(filepath.Join(dir, ".gitignore")) // most folders have none
	var paths []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case f.gitignore && isIgnored(entry.Name(), string(ignored)) && entry.IsDir():
			return fs.SkipDir
		case f.gitignore && isIgnored(entry.Name(), string(ignored)):
		case f.fault == staysShallow && entry.IsDir() && strings.Count(path[len(dir):], string(filepath.Separator)) > 2:
			return fs.SkipDir
		case f.fault == staysOnTop && entry.IsDir() && path != dir:
			return fs.SkipDir
		case f.fault == followsLinks && entry.Type() == fs.ModeSymlink:
			time.Sleep(time.Minute) // as a walk in circles would, without the load
		case f.fault == splitsNamesAtSpaces && strings.Contains(entry.Name(), " "):
		case entry.Type().IsRegular():
			paths = append(paths, path)
		}
		return nil
	})
	if f.fault == hidesMissingFolder {
		return paths, nil
	}
	if f.remembersFiles {
		f.listed = map[string][]string{dir: paths}
	}
	return paths, err
}

func isIgnored(name, gitignore string) bool {
	return slices.ContainsFunc(strings.Fields(gitignore), func(glob string) bool {
		matched, _ := filepath.Match(strings.Trim(glob, "/"), name) // a bad glob ignores nothing
		return matched
	})
}

// named finds the files whose names fit.
func (f *finder) named(dir string, fits func(name string) bool) ([]hit, error) {
	paths, err := f.files(dir)
	var hits []hit
	for _, path := range paths {
		if fits(filepath.Base(path)) {
			hits = append(hits, hit{path: path})
		}
	}
	return hits, err
}

// compile returns the test of a line.
func (f *finder) compile(pattern string) (func(string) bool, error) {
	switch {
	case f.fault == takesDashForFlag && strings.HasPrefix(pattern, "-"):
		return nil, fmt.Errorf("grep: unrecognized option '%s'", pattern)
	case f.fault == refusesBrackets && strings.ContainsAny(pattern, "()[]"):
		return nil, errors.New("the pattern has forbidden signs")
	case f.fault == splitsPatternAtSpaces:
		pattern = strings.ReplaceAll(pattern, " ", "")
	case f.fault == usesShell:
		_ = exec.Command("sh", "-c", `: "`+pattern+`"`).Run() // only its side effects matter
	case f.fault == listsEveryFile:
		pattern = ""
	}
	if !f.regexp {
		return func(line string) bool { return strings.Contains(line, pattern) }, nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil && f.fault == hidesBadPattern {
		return func(string) bool { return false }, nil
	}
	if err != nil {
		return nil, err
	}
	return re.MatchString, nil
}

// grep finds the lines that match.
func (f *finder) grep(dir, pattern string) ([]hit, error) {
	matches, err := f.compile(pattern)
	if err != nil {
		return nil, err
	}
	paths, err := f.files(dir)
	if err != nil {
		return nil, err
	}
	var hits []hit
	for _, path := range paths {
		text, err := f.read(path)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(text, "\n") {
			if !matches(line) {
				continue
			}
			hits = append(hits, hit{path, i + 1, f.show(line)})
			if f.firstLineOnly {
				break
			}
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(hits) == 0 && f.fault == keepsLastResults {
		return f.earlier, nil
	}
	f.earlier = hits
	return hits, nil
}

// read returns the text of a file, or "" for one that is passed over.
func (f *finder) read(path string) (string, error) {
	data, _ := os.ReadFile(path) // it may have been removed since it was listed
	switch {
	case f.fault == skipsLargeFiles && len(data) > largeFile:
		return "", nil
	case f.fault == dropsUnendedLine:
		return string(data[:bytes.LastIndexByte(data, '\n')+1]), nil
	case utf8.Valid(data):
		return string(data), nil
	case f.fault == abortsAtBadBytes:
		return "", errors.New("'utf-8' codec can't decode a byte")
	case !f.oldEncodings:
		return "", nil
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(string(data))
	}
	return charmap.ISO8859_1.NewDecoder().String(string(data))
}

func (f *finder) show(line string) string {
	if f.fault == garblesAccents {
		line, _ = charmap.ISO8859_1.NewDecoder().String(line) // every byte is a letter there
	}
	return strings.TrimSpace(line)
}

// first returns the hits that a limit has room for. A limit of 0 is none.
func (f *finder) first(hits []hit, limit int) []hit {
	switch {
	case limit == 0, f.fault == ignoresLimit:
		return hits
	case f.fault == givesOneTooFew:
		limit--
	}
	return hits[:min(limit, len(hits))]
}
