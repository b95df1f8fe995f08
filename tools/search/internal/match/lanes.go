package match

// Each step of a DFA waits for the load of the step before. Reading several
// parts of the text in turn keeps the processor busy meanwhile.
const (
	laneCount = 4
	minLane   = 256 // below this, setting up costs more than it gains
)

// lane is the DFA's progress through some whole lines.
type lane struct {
	start, at, end int
	state          state
	found          []Line
}

// scan appends the matching lines of text[from:], which starts a line.
func (m *Matcher) scan(text []byte, from int, found []Line) []Line {
	if from == len(text) {
		return found
	}
	share := max((len(text)-from)/laneCount, minLane)
	for i := range m.lanes {
		end := len(text)
		if i < laneCount-1 && from+share < end {
			_, end = lineEnd(text, from+share)
		}
		m.lanes[i] = lane{from, from, end, m.dfa.start, m.lanes[i].found[:0]}
		from = end
	}
	for !m.dfa.full && m.advanceLanes(text) {
		for i := range m.lanes {
			if l := &m.lanes[i]; m.dfa.table[l.state+state(m.dfa.nfa.alphabet.ofByte[text[l.at]])] <= matched {
				m.finishLine(text, l)
			}
		}
	}
	for i := range m.lanes {
		l := &m.lanes[i]
		for l.at < l.end && !m.dfa.full {
			m.finishLine(text, l)
		}
		found = append(found, l.found...)
	}
	return found
}

func (m *Matcher) finishLine(text []byte, l *lane) {
	line, next, isMatch := m.dfa.finishLine(text, l.at, l.state)
	if isMatch {
		line.Start = lineStart(text, l.start, l.at)
		l.found = append(l.found, line)
	}
	l.at = next
	l.state = m.dfa.start
}

// advanceLanes advances all lanes until one needs attention, which it reports, or
// is at its last byte. That is left to finishLine, in case it is no line end.
func (m *Matcher) advanceLanes(text []byte) bool {
	l := &m.lanes
	n := min(l[0].end-l[0].at, l[1].end-l[1].at, l[2].end-l[2].at, l[3].end-l[3].at) - 1
	if n <= 0 {
		return false
	}
	table, classes := m.dfa.table, &m.dfa.nfa.alphabet.ofByte
	t0 := text[l[0].at:][:n]
	t1 := text[l[1].at:][:n]
	t2 := text[l[2].at:][:n]
	t3 := text[l[3].at:][:n]
	s0 := l[0].state
	s1 := l[1].state
	s2 := l[2].state
	s3 := l[3].state
	i := 0
	for ; i < n; i++ {
		n0 := table[s0+state(classes[t0[i]])]
		n1 := table[s1+state(classes[t1[i]])]
		n2 := table[s2+state(classes[t2[i]])]
		n3 := table[s3+state(classes[t3[i]])]
		if n0 <= matched || n1 <= matched || n2 <= matched || n3 <= matched {
			break
		}
		s0 = n0
		s1 = n1
		s2 = n2
		s3 = n3
	}
	l[0].state = s0
	l[1].state = s1
	l[2].state = s2
	l[3].state = s3
	for k := range l {
		l[k].at += i
	}
	return i < n
}
