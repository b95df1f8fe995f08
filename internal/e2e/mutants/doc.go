// Package mutants holds only tests, which prove the protocol verdict in both
// directions. A mutant is the fake server with one real bug, and must be blamed
// for that one rule. The fake server also comes in forms that are unusual but
// conforming, and those must pass the whole suite under --strict. A quick run tries
// the first mutant of each rule, and the conforming servers that are marked inQuickRun.
//
// Each mutant meets only the scenarios that it names, and the rerun line of its finding must
// show that again. The next command, which takes minutes, runs every one against the whole suite. No scenario
// may blame a second rule for the same bug, unless secondEffects says that the bug really breaks it.
//
//	MCPCONFORM_TEST_FULL=1 go test ./internal/e2e/mutants -run TestMutants -whole
package mutants
