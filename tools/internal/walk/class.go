package walk

import "strings"

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

func (s *byteSet) add(low, high byte) {
	for c := int(low); c <= int(high); c++ {
		s[c/64] |= 1 << (c % 64)
	}
}

func (s *byteSet) invert() {
	for i := range s {
		s[i] = ^s[i]
	}
}

// parseClass reads a bracket expression from just after its "[".
func parseClass(p string) (set *byteSet, rest string, ok bool) {
	set = &byteSet{}
	negated := p != "" && (p[0] == '!' || p[0] == '^')
	if negated {
		p = p[1:]
	}
	for first := true; p != ""; first = false {
		if p[0] == ']' && !first {
			if negated {
				set.invert()
			}
			return set, p[1:], true
		}
		if name, after, ok := cutClassName(p); ok {
			ranges := namedClass(name)
			if ranges == "" {
				break
			}
			for ; ranges != ""; ranges = ranges[2:] {
				set.add(ranges[0], ranges[1])
			}
			p = after
			continue
		}
		var low, high byte
		low, p = cutMember(p)
		set.add(low, low)
		if len(p) > 1 && p[0] == '-' && p[1] != ']' {
			high, p = cutMember(p[1:])
			set.add(low, high)
		}
	}
	return nil, "", false
}

func cutMember(p string) (byte, string) {
	if p[0] == '\\' && len(p) > 1 {
		p = p[1:]
	}
	return p[0], p[1:]
}

// cutClassName takes a leading "[:name:]" off p. It looks no further than a
// name could reach, which keeps parsing linear.
func cutClassName(p string) (name, rest string, ok bool) {
	const reach = 32
	p, ok = strings.CutPrefix(p, "[:")
	if !ok {
		return "", "", false
	}
	end := strings.IndexByte(p[:min(len(p), reach)], ']')
	if end < 1 || p[end-1] != ':' {
		return "", "", false
	}
	return p[:end-1], p[end+1:], true
}

// namedClass returns the ranges of a POSIX class as pairs of bytes.
func namedClass(name string) string {
	switch name {
	case "alnum":
		return "09AZaz"
	case "alpha":
		return "AZaz"
	case "blank":
		return "\t\t  "
	case "cntrl":
		return "\x00\x1f\x7f\x7f"
	case "digit":
		return "09"
	case "graph":
		return "!~"
	case "lower":
		return "az"
	case "print":
		return " ~"
	case "punct":
		return "!/:@[`{~"
	case "space":
		return "\t\n\r\r  "
	case "upper":
		return "AZ"
	case "xdigit":
		return "09AFaf"
	}
	return ""
}
