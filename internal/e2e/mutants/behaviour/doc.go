// Package behaviour proves that the behaviour suites catch faulty tools.
//
// Each mutant is the real reference server behind a proxy that rewrites one
// tool's results, or its arguments, with a line of jq. To cover another suite,
// add a table like the one in search_test.go, and name it in mutants.
package behaviour
