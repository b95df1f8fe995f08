package baseline

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const (
	// maxWordings is how many different messages of one fault get an entry each. Beyond that, one entry has no message.
	maxWordings = 20
	maxQuoted   = 200 // bytes of a message in a new entry
)

// Update writes the file anew, after Review: without the stale entries, and with one for each failure that
// none excuses. The others stay as they are, with their comments. It returns the new baseline, and a line about it.
func (b *Baseline) Update(runs []*report.Execution, settings *config.Settings) (*Baseline, string, error) {
	added := b.entriesFor(runs, settings)
	removed := len(slices.DeleteFunc(slices.Clone(b.entries), func(e *entry) bool { return !e.stale }))
	if len(added)+removed == 0 && b.text != nil {
		return b, b.file + " is unchanged", nil
	}
	text, err := b.rewrite(added)
	if err != nil {
		return nil, "", fmt.Errorf("baseline %s: %w", b.file, err)
	}
	updated, err := parse(b.file, text, settings.Rules)
	if err != nil {
		return nil, "", err
	}
	change := fmt.Sprintf("updated %s: %d added, %d removed", b.file, len(added), removed)
	if len(added) > 0 {
		change += "; give each new entry your own reason"
	}
	return updated, change, textfile.Write(b.file, text)
}

// wording is one message of a fault.
type wording struct {
	entry
	revisions map[spec.Revision]bool // those in which it was seen
}

func (b *Baseline) entriesFor(runs []*report.Execution, settings *config.Settings) []entry {
	var faults []entry // without their messages
	wordings := map[entry][]wording{}
	for _, run := range runs {
		for _, f := range run.Findings {
			fails := settings.Fails(f)
			// To excuse a golden that is missing would let its scenario pass without ever checking anything.
			if !fails || f.Unwritten || b.Excuse(run, f) != nil {
				continue
			}
			fault, worded := describe(run, f, secret.RedactShapes(settings.Secrets.Redact(f.Message)))
			if wordings[fault] == nil {
				faults = append(faults, fault)
			}
			i := slices.IndexFunc(wordings[fault], func(other wording) bool { return other.Message == worded.Message })
			switch {
			case i >= 0:
				wordings[fault][i].revisions[run.Revision] = true
			case len(wordings[fault]) <= maxWordings || namesItem(fault.Rule):
				wordings[fault] = append(wordings[fault], wording{worded, map[spec.Revision]bool{run.Revision: true}})
			}
		}
	}
	var entries []entry
	for _, fault := range faults {
		if len(wordings[fault]) > maxWordings && !namesItem(fault.Rule) {
			fault.Reason = wordings[fault][0].Reason
			entries = append(entries, fault)
			continue
		}
		for _, w := range wordings[fault] {
			w.Revision = w.onlyRevision(runs)
			entries = append(entries, w.entry)
		}
	}
	return entries
}

// onlyRevision returns the revision that has the fault, if the others that were checked do not. Without it,
// the entry would be stale in a run of another revision alone, and would excuse the fault if it spread there.
func (w wording) onlyRevision(runs []*report.Execution) spec.Revision {
	seen := slices.Collect(maps.Keys(w.revisions))
	passed := func(run *report.Execution) bool {
		return !w.revisions[run.Revision] && w.disprovedBy(run, Scope{Whole: true, Project: true})
	}
	if len(seen) == 1 && slices.ContainsFunc(runs, passed) {
		return seen[0]
	}
	return ""
}

// namesItem reports whether a rule's messages name a tool or the like, and are the same in every run.
// An entry for such a message is exact, so that it excuses nothing about another tool.
func namesItem(rule string) bool {
	return strings.HasPrefix(rule, "coverage.") || strings.HasPrefix(rule, "lock.")
}

// describe returns the narrowest entry that will match a finding in the next run too, and that without its words.
func describe(run *report.Execution, f session.Finding, message string) (fault, worded entry) {
	fault.Rule = f.Rule.ID
	fault.rule = f.Rule
	// What the judge sees in passing may be seen by any scenario.
	if f.Rule.Level == spec.Expect || f.Cause == run.Scenario {
		fault.Scenario = run.Scenario
	}
	worded = fault
	message, _, _ = strings.Cut(message, "\n")
	worded.Message = steadyPattern(message)
	if namesItem(fault.Rule) && message == f.Message {
		worded.Message = "^" + regexp.QuoteMeta(message) + "$"
	}
	worded.Reason = "Not examined yet: " + jsonval.Clip(message, maxQuoted)
	return fault, worded
}

var (
	// unsteady matches what may differ in the next run: JSON objects and arrays, paths, and words with digits.
	unsteady = regexp.MustCompile(`\{.*|\B\[.*|\S*[/\\]\S*[/\\]\S*|\S*\d\S*|"[\w-]{12,}"|….*`)
	// differentGolden matches a message up to the name of its golden. The folder depends on where the run started.
	differentGolden = regexp.MustCompile(`^(.*the result differs from ).*?[/\\]([^/\\ ]+\.json)`)
)

// steadyPattern returns a regexp for a message and for others that differ from it only by chance.
func steadyPattern(message string) string {
	if match := differentGolden.FindStringSubmatch(message); match != nil {
		return steadyPattern(match[1]) + ` .*[/\\]` + regexp.QuoteMeta(match[2])
	}
	parts := unsteady.Split(jsonval.Clip(message, maxQuoted), -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), ".*"))
}

func (b *Baseline) rewrite(added []entry) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(b.text, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		if err := yaml.Unmarshal(fmt.Appendf(bytes.Clone(b.text), "\nversion: %d", formatVersion), &document); err != nil {
			return nil, err
		}
	}
	list := knownIn(document.Content[0])
	var items []*yaml.Node
	for i, item := range list.Content {
		if !b.entries[i].stale {
			items = append(items, item)
		}
	}
	for _, e := range added {
		item := &yaml.Node{}
		if err := item.Encode(e); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	list.Content = items
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(&document)
	return out.Bytes(), err
}

// knownIn returns the list of entries in a baseline's mapping, and adds it if there is none.
func knownIn(root *yaml.Node) *yaml.Node {
	for pair := range slices.Chunk(root.Content, 2) {
		if pair[0].Value == "known" {
			pair[1].Kind = yaml.SequenceNode // it may have been left empty
			pair[1].Tag = ""
			pair[1].Style = 0
			return pair[1]
		}
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "known"}, list)
	return list
}
