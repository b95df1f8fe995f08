//go:build !amd64 || purego

package match

func hasVectorKernel() bool { return false }

func skipVector(*[probeWidth][2][16]uint8, []byte) (at int, found bool) { return 0, false }
