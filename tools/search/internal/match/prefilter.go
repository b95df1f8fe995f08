package match

import (
	"bytes"
	"math/bits"
)

const (
	probeWidth  = 3 // the neighbouring bytes that the kernels look at
	bucketCount = 8 // the bits of a table's entry
	maxCost     = 0.5
)

// prefilter finds where a requirement's windows may be. Each window is in a
// bucket, and a position is a candidate if one bucket allows each of the three
// bytes there. The idea is Hyperscan's Teddy.
type prefilter struct {
	buckets [bucketCount][]placed
	allows  [probeWidth][256]uint8   // the buckets that allow a byte
	nibbles [probeWidth][2][16]uint8 // the same by low and high half, which allows some more
	vector  bool

	// A byte that every candidate has at one offset, for the portable path.
	anchor   byte
	anchorAt int // -1 if there is none
}

// placed is a window, and the offset in it of the bytes that are probed.
type placed struct {
	window
	offset int
}

func newPrefilter(r requirement) *prefilter {
	if r.cost() > maxCost {
		return nil
	}
	f := &prefilter{vector: hasVectorKernel(), anchorAt: -1}
	for i, w := range r {
		bucket := i % bucketCount
		offset, _ := w.rarest()
		f.buckets[bucket] = append(f.buckets[bucket], placed{w, offset})
		for k := range probeWidth {
			for b := range 256 {
				if offset+k >= len(w) || w[offset+k].has(byte(b)) {
					f.allows[k][b] |= 1 << bucket
					f.nibbles[k][0][b&15] |= 1 << bucket
					f.nibbles[k][1][b>>4] |= 1 << bucket
				}
			}
		}
	}
	for k := range probeWidth {
		if bytes.Count(f.allows[k][:], []byte{0}) != 255 {
			continue
		}
		b := byte(len(f.allows[k]) - len(bytes.TrimLeft(f.allows[k][:], "\x00")))
		if f.anchorAt < 0 || frequency(b) < frequency(f.anchor) {
			f.anchor = b
			f.anchorAt = k
		}
	}
	return f
}

// next returns the first candidate from text[from] on, or -1, and whether a whole window fits there.
func (f *prefilter) next(text []byte, from int) (at int, fits bool) {
	at = f.skip(text, from)
	if at >= len(text) {
		return -1, false
	}
	// The kernels leave the last bytes alone, so there every bucket is tried.
	buckets := uint8(0xff)
	if at+probeWidth <= len(text) {
		buckets = f.allows[0][text[at]] & f.allows[1][text[at+1]] & f.allows[2][text[at+2]]
	}
	for ; buckets != 0; buckets &= buckets - 1 {
		for _, p := range f.buckets[bits.TrailingZeros8(buckets)] {
			if p.fits(text, at-p.offset) {
				return at, true
			}
		}
	}
	return at, false
}

func (w window) fits(text []byte, at int) bool {
	if at < 0 || at+len(w) > len(text) {
		return false
	}
	for i := range w {
		if !w[i].has(text[at+i]) {
			return false
		}
	}
	return true
}

// skip returns the first position from at on that it cannot rule out.
func (f *prefilter) skip(text []byte, at int) int {
	last := len(text) - probeWidth
	if f.vector && at <= last {
		skipped, found := skipVector(&f.nibbles, text[at:])
		at += skipped
		if found {
			return at
		}
	}
	for ; at <= last; at++ {
		if f.anchorAt >= 0 {
			i := bytes.IndexByte(text[at+f.anchorAt:last+f.anchorAt+1], f.anchor)
			if i < 0 {
				return last + 1
			}
			at += i
		}
		if f.allows[0][text[at]]&f.allows[1][text[at+1]]&f.allows[2][text[at+2]] != 0 {
			break
		}
	}
	return at
}
