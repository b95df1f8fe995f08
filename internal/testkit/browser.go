package testkit

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// Browser is the path of Chromium.
type Browser string

// Chromium skips the test if there is none.
func Chromium(tb testing.TB) Browser {
	tb.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		tb.Skip("chromium is not on PATH")
	}
	return Browser(path)
}

// Load opens an address without a window, and returns the document once it has loaded.
// If a page goes elsewhere while it loads, that is the document of the last page.
func (b Browser) Load(tb testing.TB, address string, flags ...string) string {
	tb.Helper()
	// Chromium's helpers may still write here as it ends, which would fail tb.TempDir.
	profile, err := os.MkdirTemp("", "chromium-")
	if err != nil {
		tb.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-dev-shm-usage", "--user-data-dir=" + profile, "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(tb.Context(), 3*time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, string(b), slices.Concat(args, flags, []string{address})...)
	cmd.Env = append(cmd.Environ(), "HOME="+profile)
	cmd.Stderr = &stderr
	cmd.WaitDelay = 10 * time.Second
	document, err := cmd.Output()
	if len(document) == 0 {
		tb.Fatalf("chromium gave no page (%v):\n%s", err, &stderr)
	}
	return string(document)
}
