// Package sdk tells a server's own faults from the defaults of the SDK that it
// is built on. All that it knows of any SDK is in the folder table.
package sdk

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jq"
)

//go:embed table
var tableFiles embed.FS

//go:embed table/words.jq
var words string

// Library is an SDK, or one way of writing a server on it.
type Library struct {
	ID       string     `yaml:"id"`
	Name     string     `yaml:"name"` // as people call it
	Part     string     `yaml:"part"` // which of its APIs or versions this is, if it has several entries
	Base     string     `yaml:"base"` // the id of a library whose defaults it has too
	Signs    []sign     `yaml:"signs"`
	Defaults []*Default `yaml:"defaults"`

	base *Library
}

// A sign must hold for a library to be recognised. Its question is asked only if the signs before it hold.
type sign struct {
	Ask  string    `yaml:"ask"`
	When condition `yaml:"when"`
}

// Default is a finding that a library causes in a server with no fault of its own.
type Default struct {
	Rule      string         `yaml:"rule"`
	Transport spec.Transport `yaml:"transport"` // "" for any
	Does      string         `yaml:"does"`      // a sentence for the manual
	When      condition      `yaml:"when"`      // tells it from other ways to break the rule
	Setting   string         `yaml:"setting"`   // a sentence on how to change it, if there is a way
}

// Libraries returns the table, in the order in which the libraries are tried.
func Libraries() []*Library { return slices.Clone(table()) }

var table = sync.OnceValue(func() []*Library {
	libraries, err := readTable()
	if err != nil {
		panic(err) // The files are embedded, and a test reads them.
	}
	return libraries
})

func readTable() (all []*Library, err error) {
	// Go's SDKs come last, since their greetings look like those of most servers.
	for _, name := range []string{"typescript-1", "typescript-2", "python", "go"} {
		data, err := tableFiles.ReadFile("table/" + name + ".yaml")
		if err != nil {
			return nil, err
		}
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		var libraries []*Library
		if err := decoder.Decode(&libraries); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, libraries...)
	}
	for _, l := range all {
		i := slices.IndexFunc(all, func(other *Library) bool { return other.ID == l.Base })
		switch {
		case i >= 0:
			l.base = all[i]
		case l.Base != "":
			return nil, fmt.Errorf("%s has the base %s, which is not in the table", l.ID, l.Base)
		}
	}
	return all, nil
}

// Default returns the library's entry for a rule, or else that of its base, or nil. A nil library has none.
func (l *Library) Default(rule string, over spec.Transport) *Default {
	if l == nil {
		return nil
	}
	for _, d := range l.Defaults {
		if d.Rule == rule && (d.Transport == "" || d.Transport == over) {
			return d
		}
	}
	return l.base.Default(rule, over)
}

// condition is a jq program that may use the words in words.jq. A run needs few of them, so each is compiled when it is first used.
type condition struct {
	program func() (*jq.Program, error)
}

var prelude = sync.OnceValue(func() *jq.Prelude { return jq.NewPrelude(words) })

func (c *condition) UnmarshalYAML(node *yaml.Node) error {
	var source string
	err := node.Decode(&source)
	c.program = sync.OnceValues(func() (*jq.Program, error) { return prelude().Compile(source, nil) })
	return err
}

// holds is false for an input of a shape that the program does not expect, since no SDK has sent that.
func (c condition) holds(input any) bool {
	program, err := c.program()
	if err != nil {
		return false
	}
	value, err := program.One(context.Background(), input, nil)
	return err == nil && value == true
}
