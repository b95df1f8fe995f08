// Package testkit holds the switch between a quick run of the tests and a full one, a browser, and Go's source.
// The packages below it are servers and programs for tests to use.
package testkit

import (
	"os"
	"testing"
)

// SkipUnlessFull skips a stress run, or the larger part of a matrix, unless
// MCPCONFORM_TEST_FULL is 1. It is the only way to read that switch, so whatever
// a quick run leaves out shows as a skip, which .ci/run refuses.
func SkipUnlessFull(tb testing.TB) {
	tb.Helper()
	if os.Getenv("MCPCONFORM_TEST_FULL") != "1" {
		tb.Skip("this is too slow for every run; set MCPCONFORM_TEST_FULL=1 to include it")
	}
}
