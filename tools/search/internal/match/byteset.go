package match

import "strings"

// byteSet is a set of bytes, and how often one of them is expected.
type byteSet struct {
	bits      [4]uint64
	frequency float64
}

func (s *byteSet) has(b byte) bool { return s.bits[b>>6]&(1<<(b&63)) != 0 }

// add leaves out LF, which no match holds.
func (s *byteSet) add(b byte) {
	if b != '\n' && !s.has(b) {
		s.bits[b>>6] |= 1 << (b & 63)
		s.frequency += frequency(b)
	}
}

// frequency is a rough share of b in source code and prose. A wrong guess costs
// only speed, and Matcher.filtered gives up on a bad one.
func frequency(b byte) float64 {
	switch {
	case b == ' ':
		return 0.12
	case strings.IndexByte("etrnaios\t", b) >= 0:
		return 0.04
	case strings.IndexByte("lcudpfmh,.()0/", b) >= 0:
		return 0.016
	case b >= 'a' && b <= 'z' && b != 'j' && b != 'q' && b != 'z' || strings.IndexByte(`12_="{}:`, b) >= 0:
		return 0.008
	case b >= 'A' && b <= 'V' || b >= '0' && b <= '9':
		return 0.004
	case b > ' ' && b <= '~':
		return 0.001
	}
	return 0.0002
}
