//go:build cgo

package parse

import "strings"

// outlineC returns source with spaces for its comments, directives and function bodies, and for the macros that
// decorate declarations, as in "API int f(void) NOTHROW". The grammars cannot follow those. No byte moves.
func outlineC(source []byte) (outline []byte, macros []Symbol) {
	tokens, macros := scanC(source)
	o := cOutliner{tokens: tokens, closers: closersOf(tokens)}
	for o.at < len(tokens) {
		o.step()
	}
	outline = make([]byte, len(source))
	for i, c := range source {
		outline[i] = ' '
		if c == '\n' {
			outline[i] = c
		}
	}
	for _, t := range o.kept {
		copy(outline[t.start:], t.text)
	}
	return outline, macros
}

// closersOf gives the index of the bracket that closes each token, or else the token's own.
func closersOf(tokens []cToken) []int {
	closers := make([]int, len(tokens))
	open := map[string][]int{}
	for i, t := range tokens {
		closers[i] = i
		switch t.text {
		case "(":
			open[")"] = append(open[")"], i)
		case "{":
			open["}"] = append(open["}"], i)
		case ")", "}":
			if list := open[t.text]; len(list) > 0 {
				closers[list[len(list)-1]] = i
				open[t.text] = list[:len(list)-1]
			}
		}
	}
	return closers
}

type cOutliner struct {
	tokens, kept []cToken
	closers      []int
	at           int
}

// token returns "" past the end.
func (o *cOutliner) token(i int) string {
	if i >= len(o.tokens) {
		return ""
	}
	return o.tokens[i].text
}

// before returns the nth of the kept tokens from their end. The file starts as if after a statement.
func (o *cOutliner) before(n int) string {
	if n > len(o.kept) {
		return ";"
	}
	return o.kept[len(o.kept)-n].text
}

// afterCall returns the index after the word at i and its arguments, if it has any.
func (o *cOutliner) afterCall(i int) int {
	if o.token(i+1) == "(" {
		return o.closers[i+1] + 1
	}
	return i + 1
}

func (o *cOutliner) step() {
	t := o.tokens[o.at]
	end := o.afterCall(o.at)
	switch {
	case t.text == "(", t.text == "{" && (o.afterParameters() || oneOf(o.before(1), "= } try")):
		// Neither parameters nor bodies declare anything that is wanted.
		o.kept = append(o.kept, t)
		closer := o.closers[o.at]
		if t.text == "(" && o.holdsDeclarator(closer) {
			break
		}
		if closer > o.at {
			o.kept = append(o.kept, o.tokens[closer])
			o.at = closer
		}
	case oneOf(t.text, "__attribute__ __declspec alignas"):
		o.at = end - 1
	case !looksLikeMacro(t.text):
		o.kept = append(o.kept, t)
	case o.afterParameters(), o.before(2) == "namespace" && isName(o.before(1)):
		o.at = end - 1
	case end > o.at+1:
		o.macroCall(end)
	case !o.decorates():
		o.kept = append(o.kept, t)
	}
	o.at++
}

// holdsDeclarator reports whether the brackets that open here are the first pair in "(*f)(int)", or belong to an operator of the language.
func (o *cOutliner) holdsDeclarator(closer int) bool {
	return oneOf(o.token(closer+1), "( [") || oneOf(o.before(2), "decltype sizeof noexcept requires typeof __typeof__ explicit = < ,")
}

func (o *cOutliner) afterParameters() bool {
	n := 1
	for n < 4 && oneOf(o.before(n), "const noexcept override final") {
		n++
	}
	return o.before(n) == ")"
}

// macroCall deals with NAME(…), which ends before end.
func (o *cOutliner) macroCall(end int) {
	next := o.token(end)
	starts := oneOf(o.before(1), "; { } : > static extern inline class struct")
	switch {
	case starts && isName(next) && !looksLikeMacro(next) && oneOf(o.token(end+1), "( ; [ ="):
		o.kept = append(o.kept, o.tokens[o.at]) // it stands for a type, as in EXPORT(int) f()
		o.at = end - 1
	case starts && (isWord(next) || oneOf(next, "} ~") || next == ""):
		o.at = end - 1
	case isName(o.before(1)) && (isName(o.before(2)) || oneOf(o.before(2), "* > "+cTypes)) && strings.ToUpper(o.token(o.at)) == o.token(o.at):
		o.at = end - 1 // it follows a field, as in int n GUARDED_BY(lock)
	default:
		o.kept = append(o.kept, o.tokens[o.at])
	}
}

// decorates reports whether the declaration has a type and a name without the current word.
func (o *cOutliner) decorates() bool {
	i := o.at + 1
	if o.token(i) == "const" {
		i++
	}
	previous, next, third := o.before(1), o.token(i), o.token(i+1)
	switch {
	case oneOf(previous, "class struct union enum"):
		return isName(next) && oneOf(third, "{ : final")
	case next == "", next == "~", next == "}" && oneOf(previous, "; { }"), oneOf(next, cTypes), oneOf(next, cKeywords):
		return true
	case !isName(next):
		return false
	case isName(previous), oneOf(previous, "* & "+cTypes):
		return true
	}
	return next != "operator" && (isWord(third) && !strings.HasPrefix(third, "__attr") || oneOf(third, "* & <"))
}

const (
	cTypes    = "void char short int long float double signed unsigned bool auto"
	cKeywords = "extern static inline typedef struct class union enum template namespace using virtual explicit friend constexpr typename public private protected"
)

// oneOf reports whether word is in a list that is parted by spaces.
func oneOf(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}

func isWord(text string) bool { return text != "" && isWordByte(text[0]) && text[0] > '9' }

func isName(text string) bool {
	return isWord(text) && text != "const" && !oneOf(text, cTypes) && !oneOf(text, cKeywords)
}

func looksLikeMacro(text string) bool {
	return len(text) > 2 && isWord(text) && (strings.HasPrefix(text, "__") || strings.ToUpper(text) == text)
}
