package spec

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed rules/*.yaml
var ruleFiles embed.FS

// Catalogue is a set of rules. It does not change once it is parsed.
type Catalogue struct {
	rules []*Rule // ordered by id
	byID  map[string]*Rule
}

// ParseCatalogue reads the lists of rules in the files rules/*.yaml.
func ParseCatalogue(files fs.FS) (*Catalogue, error) {
	names, err := fs.Glob(files, "rules/*.yaml")
	if err != nil {
		return nil, err
	}
	c := &Catalogue{byID: map[string]*Rule{}}
	for _, name := range names {
		if err := c.addFile(files, name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	slices.SortFunc(c.rules, func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
	return c, nil
}

func (c *Catalogue) addFile(files fs.FS, name string) error {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	var rules []Rule
	if err := decoder.Decode(&rules); err != nil {
		return err
	}
	for _, rule := range rules {
		if c.byID[rule.ID] != nil {
			return fmt.Errorf("two rules have the id %s", rule.ID)
		}
		c.byID[rule.ID] = &rule
		c.rules = append(c.rules, &rule)
	}
	return nil
}

var parseBuiltin = sync.OnceValues(func() (*Catalogue, error) { return ParseCatalogue(ruleFiles) })

// Builtin returns the rules that are compiled into the program. As with
// regexp.MustCompile, a mistake in their files is a bug that the first test shows.
func Builtin() *Catalogue {
	c, err := parseBuiltin()
	if err != nil {
		panic(err)
	}
	return c
}

// Rules returns every rule, ordered by id.
func (c *Catalogue) Rules() []*Rule { return slices.Clone(c.rules) }

// Lookup returns the rule with an id that a user gave, or nil if there is none.
func (c *Catalogue) Lookup(id string) *Rule { return c.byID[id] }

// Rule returns the rule with an id that the runner's own code names. If the
// catalogue lacks it, the rule has the level Trouble: a mistake in the runner
// then neither ends the run nor counts against the server.
func (c *Catalogue) Rule(id string) *Rule {
	if rule := c.byID[id]; rule != nil {
		return rule
	}
	return &Rule{ID: id, Level: Trouble, Asks: "The runner reported a rule that its catalogue lacks. It is not counted against the server."}
}

// Count returns how many rules of a level a revision has that the runner
// checks, and how many that it cannot. Those of extensions are left out.
func (c *Catalogue) Count(rev Revision, level Level) (checked, unseen int) {
	for _, r := range c.rules {
		switch {
		case r.Level != level || !r.In(rev) || r.Extension != "":
		case r.Unseen == "":
			checked++
		default:
			unseen++
		}
	}
	return checked, unseen
}
