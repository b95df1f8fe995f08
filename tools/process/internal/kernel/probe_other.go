//go:build !linux || !(amd64 || arm64)

package kernel

// Probe cannot look here.
func Probe(int, []string) Reading { return Reading{Verdict: Unknown} }
