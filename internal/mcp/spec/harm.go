package spec

import "slices"

// Harm says what a broken rule costs the users of a server, which the level does not: many a MUST is never noticed.
type Harm string

// The harms.
const (
	Exposure  Harm = "exposure"  // someone can get at what is not theirs
	Outage    Harm = "outage"    // clients cannot use the server at all
	Feature   Harm = "feature"   // one tool or feature fails
	Edge      Harm = "edge"      // it shows only now and then, or in a detail
	Formality Harm = "formality" // it shows only after a request that a working client hardly ever sends
)

// Harms lists them, the gravest first.
func Harms() []Harm { return []Harm{Exposure, Outage, Feature, Edge, Formality} }

// Cost returns the rule's harm, as it states that or as follows from its clients and its level.
func (r *Rule) Cost() Harm {
	stopsClient := func(c Rejection) bool { return c.Effect == BreaksConnection || c.Effect == BreaksRequest }
	onlyAlters := len(r.Clients) > 0 && !slices.ContainsFunc(r.Clients, func(c Rejection) bool { return c.Effect != AltersTool })
	switch {
	case r.Harm != "":
		return r.Harm
	case slices.ContainsFunc(r.Clients, stopsClient):
		return Outage
	case r.Level.Fails() || r.Level == Client && !onlyAlters:
		return Feature
	}
	return Edge
}
