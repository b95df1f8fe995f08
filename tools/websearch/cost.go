package websearch

import (
	"math"

	"golang.org/x/mod/semver"
)

// firstRunningTotal is the first version of the CLI that reports, for a resumed conversation, the cost of all its turns.
const firstRunningTotal = "v2.1.277"

// ownCost returns what one run has cost. reported is the CLI's figure, and earlier the cost of the conversation that it resumed.
func ownCost(reported, earlier float64, version string) float64 {
	isTotal := semver.Compare("v"+version, firstRunningTotal) >= 0
	if !semver.IsValid("v" + version) {
		isTotal = reported > earlier
	}
	// A CLI that was killed has saved no total, and counts from nothing again.
	if !isTotal || reported < earlier {
		return reported
	}
	const places = 1e9 // so that 0.3 less 0.2 is 0.1
	return math.Round((reported-earlier)*places) / places
}
