package script

import (
	"errors"
	"os"
	"strings"
)

// word is one argument of a line, as testscript will split it.
type word struct {
	start   int // its offset in the line
	text    string
	bare    string   // the part of it outside single quotes
	expands []string // the environment variables that testscript will put into it
}

var errOpenQuote = errors.New("a single quote is not closed (indent the lines over which it goes on, and write '' for a quote inside quotes)")

// splitWords mirrors testscript's own splitting, which cannot be called before a run.
func splitWords(line string) ([]word, error) {
	var words []word
	var w *word
	for rest := line; rest != ""; {
		switch c := rest[0]; c {
		case ' ', '\t', '\r':
			w, rest = nil, rest[1:]
			continue
		case '#':
			if w != nil {
				return nil, errors.New("# starts a comment even inside a word; put the word in single quotes")
			}
			return words, nil
		}
		if w == nil {
			words = append(words, word{start: len(line) - len(rest)})
			w = &words[len(words)-1]
		}
		if rest[0] == '\'' {
			quoted, after, closed := cutQuoted(rest[1:])
			if !closed {
				return nil, errOpenQuote
			}
			w.text, rest = w.text+quoted, after
			continue
		}
		end := strings.IndexAny(rest+" ", " \t\r#'")
		w.bare += rest[:end]
		w.text += os.Expand(rest[:end], func(name string) string {
			w.expands = append(w.expands, strings.TrimSuffix(name, "@R"))
			return "/x"
		})
		rest = rest[end:]
	}
	return words, nil
}

func cutQuoted(s string) (quoted, rest string, closed bool) {
	for {
		part, after, found := strings.Cut(s, "'")
		quoted += part
		if !found || !strings.HasPrefix(after, "'") {
			return quoted, after, found
		}
		quoted, s = quoted+"'", after[1:]
	}
}
