package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// Handshake is the name of the result for a server with which no scenario could run.
const Handshake = "handshake"

// Detection is the name of the result for failures that were seen only while the runner found out what the server offers.
const Detection = "detection"

// These are the names of the results for a project's lock file, for --require-coverage and for --max-tool-tokens.
const (
	Lock    = "lock"
	Covered = "coverage"
	Budget  = "max-tool-tokens"
)

// Interrupted is the name of the result that says that a run was stopped early.
const Interrupted = "interrupted"

// MaxShards is the most parts that a run can be split into.
const MaxShards = 1000

// Shard is what the report of one part of a run holds for the merge.
type Shard struct {
	Index    int       `json:"index"`
	Count    int       `json:"count"`
	Plan     string    `json:"plan"` // the same for all parts of one run
	Attempts []Attempt `json:"attempts"`
	// A baseline entry without a scenario is stale only if no part has seen its fault.
	// These go by its number.
	Seen   []int          `json:"seen,omitempty"`
	Unseen map[int]string `json:"unseen,omitempty"`
}

// Note warns against taking a part for the whole.
func (s *Shard) Note() string {
	return fmt.Sprintf("this is shard %d/%d; conformance report gives the verdict on them all", s.Index, s.Count)
}

// A File is a report, and the name that it was read from.
type File struct {
	Name string
	*Report
}

// Merge makes one report of several. The shards of a run become what the whole run
// would have reported, with an error for each that is missing.
func Merge(files []File) (*Report, error) {
	var runs []File
	for len(files) > 0 {
		first := files[0]
		if first.Shard == nil {
			runs, files = append(runs, first), files[1:]
			continue
		}
		var parts, rest []File
		for _, f := range files {
			if f.Shard != nil && f.Shard.Plan == first.Shard.Plan && f.Shard.Count == first.Shard.Count {
				parts = append(parts, f)
			} else {
				rest = append(rest, f)
			}
		}
		whole, err := mergeShards(parts)
		if err != nil {
			return nil, err
		}
		runs, files = append(runs, File{first.Name, whole}), rest
	}
	return mergeRuns(runs)
}

// isOfEveryRun reports whether any run or shard may have a result of this name, whatever it selects.
func isOfEveryRun(name string) bool { return name == Handshake || name == Detection || name == Budget }

func mergeRuns(runs []File) (*Report, error) {
	merged := combine(runs)
	from := map[[3]string]string{}
	for _, run := range runs {
		for _, res := range run.Results {
			key := [3]string{res.Scenario, res.Transport, res.Revision}
			if other, twice := from[key]; twice && res.Revision != "" && !isOfEveryRun(res.Scenario) {
				return nil, fmt.Errorf("%s and %s both have %s (%s, %s); give each run once", other, run.Name, key[0], key[1], key[2])
			}
			from[key] = run.Name
		}
		merged.Results = append(merged.Results, run.Results...)
	}
	merged.Summary = Summarise(merged.Results)
	return merged, nil
}

func mergeShards(parts []File) (*Report, error) {
	slices.SortStableFunc(parts, func(a, b File) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	if err := checkParts(parts); err != nil {
		return nil, err
	}
	whole := combine(parts)
	var attempts []Attempt
	var seen []int
	unseen := map[int]string{}
	for _, part := range parts {
		for _, a := range part.Shard.Attempts {
			// A failed handshake is in the report of every shard, and is kept once.
			if !isOfEveryRun(a.Result.Scenario) || !slices.ContainsFunc(attempts, a.sameHandshake) {
				attempts = append(attempts, a)
			}
		}
		seen = append(seen, part.Shard.Seen...)
		maps.Copy(unseen, part.Shard.Unseen)
		whole.Notes = slices.DeleteFunc(whole.Notes, func(note string) bool { return note == part.Shard.Note() })
	}
	slices.SortStableFunc(attempts, func(a, b Attempt) int {
		return cmp.Or(cmp.Compare(b.Result.Revision, a.Result.Revision), cmp.Compare(a.Result.Suite, b.Result.Suite), cmp.Compare(a.Order, b.Order))
	})
	whole.Results = Fold(attempts)
	count := parts[0].Shard.Count
	for index := 1; index <= count; index++ {
		if !slices.ContainsFunc(parts, func(part File) bool { return part.Shard.Index == index }) {
			whole.Results = append(whole.Results, missing(index, parts[0]))
		}
	}
	complete := len(parts) == count && !slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Result.Scenario == Handshake || a.Result.Scenario == Interrupted })
	for _, entry := range slices.Sorted(maps.Keys(unseen)) {
		if complete && !slices.Contains(seen, entry) {
			whole.Stale = append(whole.Stale, unseen[entry])
		}
	}
	slices.Sort(whole.Stale)
	slices.Sort(whole.Orphans)
	return whole, nil
}

func checkParts(parts []File) error {
	reached := slices.DeleteFunc(slices.Clone(parts), func(part File) bool { return len(part.Server.Revisions) == 0 })
	for _, part := range reached {
		if a, b := reached[0].Server, part.Server; a.Name != b.Name || a.Version != b.Version || !slices.Equal(a.Revisions, b.Revisions) {
			return fmt.Errorf("%s and %s are shards of different servers: %s %s in %v, and %s %s in %v",
				reached[0].Name, part.Name, a.Name, a.Version, a.Revisions, b.Name, b.Version, b.Revisions)
		}
	}
	for i, part := range parts[1:] {
		if part.Shard.Index == parts[i].Shard.Index {
			return fmt.Errorf("%s and %s are both shard %d/%d; give each once", parts[i].Name, part.Name, part.Shard.Index, part.Shard.Count)
		}
	}
	return nil
}

func (a Attempt) sameHandshake(b Attempt) bool {
	return b.Result.Scenario == a.Result.Scenario && a.Result.Revision == b.Result.Revision &&
		slices.EqualFunc(a.Sightings, b.Sightings, func(x, y Sighting) bool { return x.First.Rule == y.First.Rule })
}

func missing(index int, sibling File) Result {
	rule := spec.Builtin().Rule(spec.RuleTrouble)
	message := fmt.Sprintf("shard %d/%d of the run in %s is missing, or was run with other scenarios or flags", index, sibling.Shard.Count, sibling.Name)
	return Result{
		Scenario: fmt.Sprintf("shard %d/%d", index, sibling.Shard.Count), Suite: "report", Transport: sibling.Server.Transport, Outcome: Error,
		Findings: []Finding{{Rule: rule.ID, Level: string(rule.Level), Asks: rule.Asks, Message: message, Outcome: Error, Count: 1}},
	}
}

// combine joins all but the results.
func combine(files []File) *Report {
	all := &Report{FormatVersion: FormatVersion, Server: Server{Revisions: []string{}}, Results: []Result{}}
	list := func(joined *string, more string) {
		if *joined == "" {
			*joined = more
		} else if more != "" && more != *joined {
			*joined = strings.Join(union(strings.Split(*joined, ", "), strings.Split(more, ", ")), ", ")
		}
	}
	for _, f := range files {
		list(&all.Server.Name, f.Server.Name)
		list(&all.Server.Version, f.Server.Version)
		list(&all.Server.Transport, f.Server.Transport)
		list(&all.Server.Profile, f.Server.Profile)
		all.Server.Revisions = union(all.Server.Revisions, f.Server.Revisions)
		all.Stale, all.Notes = union(all.Stale, f.Stale), union(all.Notes, f.Notes)
		all.Clients = joinClients(all.Clients, f.Clients)
		all.ToolTokens = costlier(all.ToolTokens, f.ToolTokens)
		all.Advice = joinAdvice(all.Advice, f.Advice)
		all.Coverage = joinCoverage(all.Coverage, f.Coverage)
		all.Updated, all.Orphans = union(all.Updated, f.Updated), union(all.Orphans, f.Orphans)
	}
	slices.SortFunc(all.Server.Revisions, func(a, b string) int { return cmp.Compare(b, a) })
	return all
}

func union(list, more []string) []string {
	has := map[string]bool{}
	for _, item := range list {
		has[item] = true
	}
	for _, item := range more {
		if !has[item] {
			has[item] = true
			list = append(list, item)
		}
	}
	return list
}
