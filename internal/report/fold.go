package report

import "slices"

// maxMessages is how many different messages a finding lists.
const maxMessages = 10

// Attempt is one scenario in one revision, before its findings are folded with those of others.
type Attempt struct {
	Result    Result     `json:"result"` // without an outcome or findings
	Order     int        `json:"order"`  // its scenario's place among all that were selected
	Rules     []string   `json:"rules,omitempty"`
	Stopped   bool       `json:"stopped,omitempty"` // a finding ended it early
	Sightings []Sighting `json:"sightings,omitempty"`
}

// Sighting is all that one attempt saw of one root cause.
type Sighting struct {
	Root     string   `json:"root"`
	First    Finding  `json:"first"`
	Messages []string `json:"messages"` // the first few
	Events   int      `json:"events"`   // how often it happened
	// Standing identifies the faulty definitions, each of which counts once however often it is seen.
	Standing []string `json:"standing,omitempty"`
}

// root is one cause, and every time it was seen in one revision.
type root struct {
	owner    int
	first    Finding
	events   int
	standing map[string]bool
	messages []string
	about    []int // the attempts that saw it and are about its rule
}

// Fold makes results of attempts. A root cause is reported once in each revision,
// by a scenario that is about its rule if one saw it, and else by the first that
// did; the other scenarios are judged on what is left.
func Fold(attempts []Attempt) []Result {
	results := make([]Result, len(attempts))
	byKey := map[[2]string]*root{}
	var roots []*root
	for i, a := range attempts {
		results[i] = a.Result
		results[i].Findings = []Finding{}
		for _, s := range a.Sightings {
			key := [2]string{a.Result.Revision, s.Root}
			if byKey[key] == nil {
				byKey[key] = &root{owner: i, first: s.First, standing: map[string]bool{}}
				roots = append(roots, byKey[key])
			}
			byKey[key].add(i, s, slices.Contains(a.Rules, s.First.Rule))
		}
	}
	for _, c := range roots {
		f := c.first
		f.Count = c.events + len(c.standing)
		f.Also = slices.DeleteFunc(c.messages, func(m string) bool { return m == f.Message })
		results[c.owner].Findings = append(results[c.owner].Findings, f)
		for _, i := range c.about {
			if i != c.owner {
				results[i].Reason = "shows the fault that " + results[c.owner].Scenario + " reports"
			}
		}
	}
	for i := range results {
		results[i].decide(attempts[i].Stopped)
	}
	// In a merge, another shard may turn out to report all that one shard's detection saw.
	return slices.DeleteFunc(results, func(r Result) bool { return r.Scenario == Detection && len(r.Findings) == 0 })
}

func (c *root) add(attempt int, s Sighting, isAbout bool) {
	c.events += s.Events
	for _, id := range s.Standing {
		c.standing[id] = true
	}
	if isAbout {
		c.about = append(c.about, attempt)
		if len(c.about) == 1 {
			c.owner, c.first = attempt, s.First
		}
	}
	for _, m := range s.Messages {
		if len(c.messages) < maxMessages && !slices.Contains(c.messages, m) {
			c.messages = append(c.messages, m)
		}
	}
}

func (r *Result) decide(stopped bool) {
	for _, outcome := range []Outcome{Fail, Error, Warn, Known} {
		if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Outcome == outcome }) {
			r.Outcome, r.Reason = outcome, ""
			return
		}
	}
	if r.Reason == "" && stopped {
		r.Reason = "cut short by a fault that another scenario reports"
	}
	r.Outcome, r.Rerun = Pass, ""
	if r.Reason != "" {
		r.Outcome = Skip
	}
}
