package match

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Limits on the analysis. Beyond them it gains little.
const (
	maxWindows = 64 // alternatives in one requirement
	maxProduct = 16 // those that joining neighbours may make
	maxWidth   = 12 // pieces in one window
)

// window is a run of bytes, each from a set. It may allow more than the pattern
// does, never less.
type window []byteSet

// requirement is windows of which every match holds at least one. Nil requires nothing.
type requirement []window

// required returns the rarest requirement that can be read off re.
func required(re *syntax.Regexp) requirement {
	var a analysis
	a.add(re)
	return a.finish()
}

// analysis cuts a pattern into runs of pieces that must follow each other directly.
type analysis struct {
	run  []requirement // each says all that its piece can be
	cuts int
	best requirement
}

func (a *analysis) add(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 {
				a.run = append(a.run, encodings(folded(r)))
			} else {
				a.run = append(a.run, encodings([]rune{r, r}))
			}
		}
	case syntax.OpCharClass:
		a.run = append(a.run, encodings(re.Rune))
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			a.add(sub)
		}
	case syntax.OpPlus:
		// The first round touches what comes before, and the last what comes after.
		cuts := a.cuts
		from := len(a.run)
		var round []requirement
		a.add(re.Sub[0])
		if a.cuts == cuts {
			round = slices.Clone(a.run[from:])
		}
		a.cut()
		a.run = round
	case syntax.OpAlternate:
		a.addAlternatives(re.Sub)
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
	default:
		a.cut()
	}
}

func (a *analysis) addAlternatives(branches []*syntax.Regexp) {
	var whole, inner requirement
	isWhole, isRequired := true, true
	for _, re := range branches {
		var branch analysis
		branch.add(re)
		spelled := requirement{nil}
		for _, piece := range branch.run {
			spelled = join(spelled, piece)
		}
		isWhole = isWhole && branch.cuts == 0 && spelled != nil
		best := branch.finish()
		isRequired = isRequired && best != nil
		whole = append(whole, spelled...)
		inner = append(inner, best...)
	}
	if isRequired && len(inner) <= maxWindows {
		a.offer(inner)
	}
	if isWhole && len(whole) <= maxProduct {
		a.run = append(a.run, whole)
	} else {
		a.cut()
	}
}

// cut ends the run, after trying every stretch of it.
func (a *analysis) cut() {
	for i := range a.run {
		stretch := requirement{nil}
		for _, piece := range a.run[i:min(i+maxWidth, len(a.run))] {
			stretch = join(stretch, piece)
			if stretch == nil {
				break
			}
			a.offer(stretch)
		}
	}
	a.run = nil
	a.cuts++
}

func (a *analysis) finish() requirement {
	a.cut()
	return a.best
}

func (a *analysis) offer(r requirement) {
	if r.cost() < a.best.cost() {
		a.best = r
	}
}

// join returns each window of a followed by each of b, or nil if they are too many.
func join(a, b requirement) requirement {
	if len(a)*len(b) > maxProduct {
		return nil
	}
	var joined requirement
	for _, first := range a {
		for _, second := range b {
			joined = append(joined, slices.Concat(first, second))
		}
	}
	return joined
}

// cost estimates the work that a prefilter for r leaves, for each byte of text,
// where reading it all with the DFA is 1.
func (r requirement) cost() float64 {
	if len(r) == 0 || slices.ContainsFunc(r, func(w window) bool { return len(w) == 0 }) {
		return math.Inf(1)
	}
	const lineCost = 100
	total := 0.0
	for _, w := range r {
		_, probed := w.rarest()
		total += candidateCost*probed + lineCost*w.frequency()
	}
	return total
}

func (w window) frequency() float64 {
	f := 1.0
	for i := range w {
		f *= w[i].frequency
	}
	return f
}

// rarest returns the offset of the rarest bytes that the kernel can look at together.
func (w window) rarest() (offset int, frequency float64) {
	frequency = math.Inf(1)
	for i := range max(1, len(w)-probeWidth+1) {
		if f := w[i:min(i+probeWidth, len(w))].frequency(); f < frequency {
			offset = i
			frequency = f
		}
	}
	return offset, frequency
}

// encodings returns a window for each length that the characters have in UTF-8.
func encodings(pairs []rune) requirement {
	var r requirement
	for i, limits := range [][2]rune{{0, 0x7f}, {0x80, 0x7ff}, {0x800, 0xffff}, {0x10000, utf8.MaxRune}} {
		w := make(window, i+1)
		used := false
		for k := 0; k < len(pairs); k += 2 {
			if lo, hi := max(pairs[k], limits[0]), min(pairs[k+1], limits[1]); lo <= hi {
				w.allow(lo, hi)
				used = true
			}
		}
		if used {
			r = append(r, w)
		}
	}
	return r
}

// allow adds the characters from lo to hi, which all have len(w) bytes.
func (w window) allow(lo, hi rune) {
	for i := range w {
		shift := 6 * (len(w) - 1 - i)
		marker := rune(0x80)
		mask := rune(0x3f)
		if i == 0 {
			marker = []rune{0, 0xc0, 0xe0, 0xf0}[len(w)-1]
			mask = 0x7f
		}
		for bits := lo >> shift; bits <= min(hi>>shift, lo>>shift+mask); bits++ {
			w[i].add(byte(marker | bits&mask))
		}
	}
}
