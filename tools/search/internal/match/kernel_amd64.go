//go:build !purego

package match

import "golang.org/x/sys/cpu"

func hasVectorKernel() bool { return cpu.X86.HasAVX2 }

// skipVector probes 32 positions at a time. It returns the first candidate, or
// else how many positions it has ruled out: all but at most the last 33.
//
//go:noescape
func skipVector(nibbles *[probeWidth][2][16]uint8, text []byte) (at int, found bool)
