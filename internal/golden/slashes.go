package golden

import (
	"path/filepath"
	"regexp"
	"strings"
)

// A golden is the same on every system, so a path below a masked folder has forward slashes in it.
// A folder of Windows is told by its look, which lets all of this be tested anywhere.

// windowsFolder matches a path on a drive or a share, but not the root of a drive.
var windowsFolder = regexp.MustCompile(`^(?:[A-Za-z]:[\\/]|\\\\)[^\\/]`)

func (m Mask) isFolder() bool {
	return filepath.IsAbs(m.text()) || strings.HasPrefix(m.text(), "/") || windowsFolder.MatchString(m.text())
}

// A respelling rewrites the paths in some Windows folders, so that each has one spelling, with forward slashes.
type respelling []folderSpellings

type folderSpellings struct {
	all    *regexp.Regexp
	chosen string
}

// newRespelling returns the one for the masks, and the masks as it spells them.
func newRespelling(masks []Mask) (respelling, []Mask) {
	var r respelling
	for _, m := range LongestFirst(masks) {
		if windowsFolder.MatchString(m.text()) {
			r = append(r, spellingsOf(m.text()))
		}
	}
	respelled := make([]Mask, len(masks))
	for i, m := range masks {
		respelled[i] = Mask{m.Name, r.value(m.Value)}
	}
	return r, respelled
}

// spellingsOf covers either case and either slash, the doubled backslashes of JSON in a text, and a file URL.
func spellingsOf(folder string) folderSpellings {
	chosen := strings.TrimRight(strings.ReplaceAll(folder, `\`, "/"), "/")
	pattern := strings.NewReplacer("/", `(?:\\+|/)`, ":", `(?::|%3A)`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(chosen, "\ufffd")))
	return folderSpellings{regexp.MustCompile(`(?i)(?:(file://)/)?` + pattern), chosen}
}

func (r respelling) value(v any) any {
	if len(r) == 0 {
		return v
	}
	return rewriteStrings(v, func(text string) string {
		for _, folder := range r {
			text = folder.respell(text)
		}
		return text
	})
}

func (f folderSpellings) respell(text string) string {
	var out strings.Builder
	from := 0
	separator := "" // that of the path which goes on at from, if one does
	for _, match := range f.all.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		if startOfName.MatchString(text[end:]) { // another folder, with a longer name
			continue
		}
		// Elsewhere a path brings its own first slash, so file:///C:/x must become file://$WORK.
		scheme := text[start:max(start, match[3])]
		out.WriteString(withSlashes(text[from:start], separator) + scheme + f.chosen)
		separator = lastBackslashes(text[start:end])
		from = end
	}
	return out.String() + withSlashes(text[from:], separator)
}

// lastBackslashes returns the last run of them in text, or "".
func lastBackslashes(text string) string {
	text = text[:strings.LastIndexByte(text, '\\')+1]
	return text[len(strings.TrimRight(text, `\`)):]
}

// withSlashes puts a slash for each separator in the rest of a path, with which text may start. A path ends
// where Windows would not have it go on: at a character such as : or ", or at a name that ends in a space.
func withSlashes(text, separator string) string {
	var path strings.Builder
	for separator != "" {
		rest, found := strings.CutPrefix(text, separator)
		if !found {
			rest, found = strings.CutPrefix(text, "/")
		}
		if !found {
			break
		}
		name := fileName.FindString(rest)
		path.WriteString("/" + name)
		text = rest[len(name):]
	}
	return path.String() + text
}

var fileName = regexp.MustCompile(`^[^\\/<>:"|?*\x00-\x1f]*[^\\/<>:"|?*\x00-\x20]`)

// golden respells a golden as its result was. An older one from Windows has backslashes after its
// placeholders. One from another system may have a backslash that would have passed for a separator here.
func (r respelling) golden(v any, masks []Mask) any {
	return rewriteStrings(r.value(v), func(text string) string {
		for _, m := range masks {
			if m.isFolder() {
				text = r.respellAfter(text, m.Name)
			}
		}
		return text
	})
}

func (r respelling) respellAfter(text, placeholder string) string {
	parts := strings.Split(text, placeholder)
	for i, part := range parts[1:] {
		separator := part[:len(part)-len(strings.TrimLeft(part, `\`))]
		if separator == "" && len(r) > 0 {
			separator = `\`
		}
		parts[i+1] = withSlashes(part, separator)
	}
	return strings.Join(parts, placeholder)
}

func rewriteStrings(v any, f func(string) string) any {
	return rewriteText(v, func(leaf any) any {
		if text, ok := leaf.(string); ok {
			return f(text)
		}
		return leaf
	})
}
