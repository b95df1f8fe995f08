package draft

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	cursorNames = "cursor pagetoken nexttoken nextpagetoken continuationtoken startcursor pagecursor nextcursor aftercursor paginationtoken continuation marker"
	afterNames  = "after startingafter startafter afterid sinceid"
	offsetNames = "offset skip startindex startat startoffset"
	pageNames   = "page pagenumber pagenum pageno pageindex"
	// A tool that has one of these as well as a limit means the limit for all its pages together.
	pageSizeNames = "pagesize perpage pagelimit itemsperpage resultsperpage maxpagesize pagelen "
	otherUnits    = `\b(utc|gmt|time ?zone|hours?|minutes?|seconds?|days?|bytes?|characters?|chars?|pixels?)\b`
)

// position returns the argument that says where a page begins, and its variable.
func (t *tool) position() (*schema.Property, string) {
	if p := t.argument("", cursorNames); p != nil {
		return p, "$cursor"
	}
	if p := t.argument("number", offsetNames); p != nil && !matches(otherUnits, described(p)) {
		return p, "$offset"
	}
	if p := t.argument("number", pageNames); p != nil {
		return p, "$page"
	}
	if p := t.argument("string", "page token"); p != nil && matches(`cursor|next.?page|previous (page|call|response)|paginat|page token`, described(p)) {
		return p, "$cursor"
	}
	// These names also have other meanings, such as a date, so they count only beside a page size.
	if t.argument("number", limitNames) == nil {
		return nil, ""
	}
	if p := t.argument("", afterNames); p != nil && p.Schema["format"] == nil && !matches(`\b(date|time|timestamp|iso|lines)\b`, described(p)) {
		return p, "$cursor"
	}
	if p := t.argument("number", "start from"); p != nil && !matches(`\b(date|time|timestamp|epoch|year)\b`, described(p)) {
		return p, "$offset"
	}
	return nil, ""
}

// guessPager returns nil for a tool that has no argument for paging.
func guessPager(t *tool) *guess {
	position, variable := t.position()
	if position == nil || isArray(*position) {
		return nil
	}
	return newGuess(role.Paging, t.name, t).set(position, variable).set(t.argument("number", pageSizeNames+limitNames), "$limit")
}

// Pagers returns a binding for each of the tools that seems to page. It gives them no files, so they only read what is there.
func Pagers(definitions []jsonval.Object, rev spec.Revision) role.Bindings {
	pagers := map[string]*role.Binding{}
	for _, definition := range definitions {
		g := guessPager(newTool(definition, rev))
		if g == nil {
			continue
		}
		one := role.Bindings{role.Paging: {g.name: {Tool: g.tool.name, Args: g.finish().args}}}
		if one.Compile("") == nil { // a tool without a name cannot be bound
			pagers[g.name] = one[role.Paging][g.name]
		}
	}
	return role.Bindings{role.Paging: pagers}
}

func (d *Draft) guessPaging() {
	for _, t := range d.tools {
		g := guessPager(t)
		if g == nil || t.takesHandle() || t.named("read cat view") && t.argument("string", "path file filepath") != nil {
			continue // it reads on in a search, a command or a file
		}
		if dir := t.argument("string", dirNames); dir != nil && t.says(`file|director|folder`) {
			g.set(dir, "$dir").set(t.argument("string", patternNames), t.pagedPattern())
		}
		add := d.find(role.Ranking, "add")
		if add != nil && !add.disabled && t.usesStore() && t.says(storeNouns) && !slices.Contains(slices.Collect(maps.Values(g.values)), "$dir") {
			g.set(t.argument("string", queryNames), requiredOnly(t.argument("string", queryNames), "$pattern"))
			g.extra = append(g.extra, [2]string{"fill", "true"})
			g.comment("The store starts empty, so fill has the ranking role add the items to page through.")
		}
		g.finish()
		switch {
		case len(g.madeUp) > 0:
			g.disabled = true
			g.comment("Give %s a value that finds many items, and remove the #.", strings.Join(g.madeUp, " and "))
		case !t.seemsToRead():
			g.disabled = true
			g.comment("Paging calls a tool many times. Remove the # if this one only reads.")
		}
		d.guesses = append(d.guesses, g)
	}
}

// seemsToRead goes by the annotations, and else by a verb that comes first in the name, or after one word such as the product's.
func (t *tool) seemsToRead() bool {
	hints := jsonval.Map(t.definition, "annotations")
	if hints["readOnlyHint"] != nil || hints["destructiveHint"] == true {
		return t.isReadOnly()
	}
	start := &tool{words: t.words[:min(len(t.words), 2)]}
	return start.named("list search get find query read fetch browse grep") && !t.named("delete remove mark update consume pop clear purge")
}

func requiredOnly(p *schema.Property, jq string) string {
	if p == nil || !p.Required {
		return ""
	}
	return jq
}

// pagedPattern returns jq for a pattern that finds every file in $dir.
func (t *tool) pagedPattern() string {
	switch {
	case !t.findsNames():
		return requiredOnly(t.argument("string", patternNames), "$pattern")
	case t.takesGlob(t.argument("string", patternNames)):
		return requiredOnly(t.argument("string", patternNames), `"*.txt"`)
	}
	return requiredOnly(t.argument("string", patternNames), `"txt"`)
}
