package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestCompletionOffersEveryBuiltInProfile(t *testing.T) {
	files, err := os.ReadDir("../../fixtures/profiles")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, f := range files {
		want = append(want, strings.TrimSuffix(f.Name(), ".yaml"))
	}
	if got := profileNames(); !slices.Equal(got, want) {
		t.Errorf("profileNames returns %q; want %q", got, want)
	}
}
