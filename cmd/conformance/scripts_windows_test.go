package main

import "testing"

// TestOnWindows runs the scripts that need Windows. .ci/wine runs it on Linux.
func TestOnWindows(t *testing.T) { runScripts(t, "testdata/windows") }
