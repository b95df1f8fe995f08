package draft

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/schema"
)

const (
	patternNames = "pattern regex regexp query searchpattern searchterm searchtext searchstring substring needle term keyword text search q"
	globNames    = "glob globpattern namepattern filenamepattern filename name namecontains"

	contentSwitchNames = "contentsearch searchcontent searchcontents searchincontent searchincontents searchfilecontent searchfilecontents incontent bycontent matchcontent"
)

func (t *tool) searchesFiles() bool {
	listsFiles := t.named("list") && t.named("files")
	if !t.named("search grep rg ripgrep find glob locate") && !listsFiles {
		return false
	}
	if t.takesHandle() || t.named("replace edit write count delete symbol symbols definition reference web") {
		return false
	}
	if t.argument("string", dirNames) != nil {
		return t.says(`file|director|folder|grep|glob|line`)
	}
	return t.named("grep ripgrep glob file files") || t.says(`\b(text|contents?|lines) (of|in) [^.]*\bfiles\b`)
}

// findsNames reports whether a search is for the names of files, and not for what is in them.
func (t *tool) findsNames() bool {
	looksInside := t.says(`\b(search|find)\w* (in|inside|within|through) (\w+ ){0,2}(files?|code\w*|text|contents?)\b`)
	if t.named("grep rg ripgrep content text code") || looksInside {
		return false
	}
	byName := t.says(`file ?names?|by (their )?name|whose names?|names? (match|contain)`)
	if t.named("glob list locate name names") || byName && !t.says(`contents?\b|\blines?\b`) {
		return true
	}
	return t.says(`(search(es)? for|finds?|locates?|lists?) (all )?(files|paths)`) && !t.says(`contain|contents?\b|\blines?\b|\btext\b`)
}

func (t *tool) takesGlob(p *schema.Property) bool {
	return p != nil && matches(`glob|wildcard|\*|filepattern`, described(p)+" "+t.name+" "+t.description)
}

func (d *Draft) guessSearch() {
	content, names := best(d.tools, guessContent), best(d.tools, guessNames)
	first := cmp.Or(content, names)
	if first == nil {
		return
	}
	for _, g := range []*guess{content, names} {
		if g == nil {
			continue
		}
		if folder, jq := g.tool.folder(); folder == nil || jq != "$dir" {
			g.comment("It takes no absolute path. The server's root must be $WORK, so point it there with dir, env or args.")
			d.wantsWork = true
		}
	}
	d.add(content, names, best(d.tools, guessMore), best(d.tools, guessStopSearch))
	if position, variable := first.tool.position(); d.find(role.Search, "more") == nil && position != nil && variable != "$page" && (content == nil || names == nil) {
		more := newGuess(role.Search, "more", first.tool)
		more.values, more.order = maps.Clone(first.values), slices.Clone(first.order)
		d.add(more.set(position, variable).finish())
	}
}

// folder returns the argument for a folder, and jq for it. The first is nil if there is none.
func (t *tool) folder() (*schema.Property, string) {
	p := t.argument("string", dirNames)
	if p != nil && matches(`relative`, described(p)) && !matches(`absolute`, described(p)) {
		return p, `("." + ($dir | ltrimstr($WORK)))`
	}
	return p, "$dir"
}

func newSearch(name string, t *tool, pattern *schema.Property, variable string) *guess {
	g := newGuess(role.Search, name, t).set(pattern, variable).set(t.folder())
	return g.set(t.argument("number", limitNames), "$limit").set(t.argument("boolean", "recursive recurse"), "true")
}

// mode returns the argument that chooses between the text of files and their names, and jq for each. It is nil if there is none.
func (t *tool) mode() (p *schema.Property, forContent, forNames string) {
	p, forContent = t.choice("content contents text")
	other, forNames := t.choice("files file names name filename filenames")
	if p != nil && p == other {
		return p, strconv.Quote(forContent), strconv.Quote(forNames)
	}
	return t.argument("boolean", contentSwitchNames), "true", "false"
}

func guessContent(t *tool) *guess {
	pattern := t.argument("string", patternNames)
	mode, value, _ := t.mode()
	if !t.searchesFiles() || pattern == nil || mode == nil && t.findsNames() {
		return nil
	}
	return newSearch("content", t, pattern, "$pattern").set(mode, value)
}

func guessNames(t *tool) *guess {
	mode, _, value := t.mode()
	if mode != nil && matches(`output`, mode.Name()) {
		mode = nil
	}
	pattern := cmp.Or(t.argument("string", patternNames), t.argument("string", globNames+" filepattern"))
	if !t.searchesFiles() || pattern == nil || mode == nil && !t.findsNames() {
		return nil
	}
	if t.takesGlob(pattern) {
		return newSearch("names", t, pattern, "$glob").set(mode, value)
	}
	g := newSearch("names", t, pattern, "$name").set(mode, value)
	g.comment("$name is a part of a file's name. If %s is a glob, use $glob.", pattern.Name())
	return g
}

func (t *tool) followsSearch() bool {
	return t.takesHandle() && t.says(`search|result|match`) && !t.named("process command")
}

func guessMore(t *tool) *guess {
	if !t.followsSearch() || !t.named("more next result results page poll read get fetch continue") || t.named("stop cancel") {
		return nil
	}
	g := newGuess(role.Search, "more", t).set(t.handle(), "$handle")
	if position, variable := t.position(); variable != "$page" {
		g.set(position, variable)
	}
	return g
}

func guessStopSearch(t *tool) *guess {
	if !t.followsSearch() || !t.named("stop cancel abort close end") {
		return nil
	}
	return newGuess(role.Search, "stop", t).set(t.handle(), "$handle")
}
