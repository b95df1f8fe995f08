package judge

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// The limits of clients, in characters.
const (
	maxOpenAIName  = 64
	maxClaudeName  = 128
	maxCursorNames = 59 // of the server and the tool together
	maxDescription = 2048
)

var (
	toolName       = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)
	nameCharacters = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

// definition is one listed tool while it is held to what widely used clients accept.
type definition struct {
	*Judge
	ev    evidence
	label string // how a message names it
	name  string
	tool  jsonval.Object
}

// warn reports a rule with a message about this tool.
func (d definition) warn(rule string, ev evidence, format string, args ...any) {
	d.report(rule, ev, "%s: "+format, append([]any{d.label}, args...)...)
}

func (d definition) checkName() {
	length := utf8.RuneCountInString(d.name)
	badCharacters := !nameCharacters.MatchString(d.name)
	tooLong := length > maxOpenAIName

	refusing := []spec.App{spec.OpenAI}
	if badCharacters || length > maxClaudeName {
		refusing = append(refusing, spec.Claude)
	}
	if tooLong {
		refusing = append(refusing, spec.Cursor)
	}
	ev := d.ev.in(refusing...)
	switch {
	case !toolName.MatchString(d.name) && d.rev >= spec.V20251125:
		d.warn("tools.name", ev, "a name has 1 to 128 letters, digits, _, - and dots")
	case badCharacters || tooLong:
		d.warn("client.tool-name", ev, "the OpenAI API takes only 1 to 64 letters, digits, _ and -, and the Claude API takes no other characters either")
	}

	server := cmp.Or(d.peers.alias, shortName(d.peers.name))
	together := utf8.RuneCountInString(server) + length
	isExempt := d.peers.alias == "" && strings.HasPrefix(d.name, inputFixtures)
	if together > maxCursorNames && !tooLong && !isExempt {
		d.warn("client.name-length", d.ev, "if the user calls the server %s, the two names have %d characters, and Cursor takes %d",
			jsonval.Show(server), together, maxCursorNames)
	}
}

// inputFixtures begins the long names that the official suite prescribes for test servers.
// Unless a client's file names such a server, no editor is given those tools.
const inputFixtures = "test_input_required_result_"

// shortName guesses the name that a user would give a server, such as github for @acme/github-mcp-server.
// A client knows the server only by that name, which is not on the wire.
func shortName(own string) string {
	partsWords := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(path.Base(own)), partsWords)
	words = slices.DeleteFunc(words, func(word string) bool { return word == "mcp" || word == "server" })
	return cmp.Or(strings.Join(words, "-"), "mcp")
}

const claudeCuts = "keeps 2,048, or since version 2.1.296 keeps 4,096"

// checkTexts looks at what is written for the model, and for the person who approves the tool.
func (d definition) checkTexts() {
	description := jsonval.String(d.tool, "description")
	length := utf8.RuneCountInString(description)
	if length > maxDescription {
		d.warn("client.description-length", d.ev, "its description has %d characters, and Claude Code %s", length, claudeCuts)
	}
	d.checkVisible(description, func() string { return "description" })
	d.checkVisible(jsonval.String(d.tool, "title"), func() string { return "title" })
	d.checkVisible(jsonval.String(d.tool, "annotations", "title"), func() string { return "annotations.title" })
	for _, s := range subschemas(jsonval.Map(d.tool, "inputSchema"), schema.InContent) {
		for _, keyword := range []string{"description", "title"} {
			d.checkVisible(jsonval.String(s.Object, keyword), func() string { return phrase.Member(s.Place(inputSchema), keyword) })
		}
	}
}

// checkVisible words the place only for a finding, since a catalogue has very many texts.
func (d definition) checkVisible(text string, place func() string) {
	hidden := findHidden(text)
	if hidden.count > 0 {
		d.warn("client.invisible-text", d.ev, "%s has %s", place(), hidden)
	}
}

func (j *Judge) checkInstructions(greeting any) {
	length := utf8.RuneCountInString(jsonval.String(greeting, "instructions"))
	if length > maxDescription {
		j.report("client.description-length", evidence{standing: true},
			"the server's instructions have %d characters, and Claude Code %s", length, claudeCuts)
	}
}
