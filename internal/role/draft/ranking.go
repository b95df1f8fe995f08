package draft

import (
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	queryNames = "query q search searchquery searchterm text term keyword keywords question"
	textNames  = "text content observations contents body memory note document documents information fact value entry data"
	idNames    = "id docid documentid noteid memoryid key name slug title ids"
	fileNames  = "filename filepath notepath path file"
	// storeNouns tell a store of texts from a service whose records matter to others, such as tickets or mail.
	storeNouns = `memor|\bnotes?\b|\bdoc(ument)?s?\b|entit|knowledge|\bfacts?\b|\bnodes?\b|snippet|remember|recall|\bindex|passage|\bentr(y|ies)\b|\btexts?\b`
)

func (t *tool) usesStore() bool {
	return !t.searchesFiles() && !t.runsCommands() && !t.named("file web symbol symbols relation relations link tag tags")
}

func (d *Draft) guessRanking() {
	query := best(d.tools, guessQuery)
	if query == nil {
		return
	}
	add := best(d.tools, func(t *tool) *guess { return guessAdd(t, query.tool) })
	if add == nil {
		return
	}
	remove := best(d.tools, func(t *tool) *guess { return guessRemove(t, add) })
	if remove != nil && len(remove.madeUp) > 0 {
		remove.disabled = true
		remove.comment("It would delete by a made-up %s. Correct that, and then remove the #.", strings.Join(remove.madeUp, " and "))
	}
	d.add(add, query, remove)
	if add.tool.says(storeNouns) && jsonval.Get(add.tool.definition, "annotations", "openWorldHint") != true {
		return
	}
	add.comment("This role writes. If the server can be given an empty store of its own, remove the # from its lines, and from any lines of env above.")
	for _, g := range []*guess{add, query, remove} {
		if g != nil {
			g.disabled = true
		}
	}
}

func guessAdd(t, query *tool) *guess {
	text := t.argument("string", textNames)
	if text == nil || !t.usesStore() || t.isReadOnly() || !t.named("add create store save remember insert index put write upsert ingest memorize retain") {
		return nil
	}
	g := newGuess(role.Ranking, "add", t)
	// An id that the server would make by itself is left to it, since its form is unknown.
	if id := t.argument("string", idNames); id != nil && (id.Required || id.Schema["format"] == nil && id.Schema["pattern"] == nil) {
		g.set(id, "$id")
	}
	// With one made-up name, each note would replace the last.
	if file := t.argument("string", fileNames); file != nil && file.Required {
		g.set(file, `($id + ".md")`)
		g.doubts++
		if !t.sharesNoun(query) {
			g.doubts += 2 // it may write any file, and not to the store
		}
	}
	if !t.says(storeNouns) {
		g.doubts += 2
	}
	return g.set(text, "$text")
}

// sharesNoun reports whether the names of two tools speak of the same kind of text, as create_note and search_notes do.
func (t *tool) sharesNoun(other *tool) bool {
	return slices.ContainsFunc(t.words, func(word string) bool {
		return matches(storeNouns, word) && other.named(strings.TrimRight(word, "sy"))
	})
}

func guessQuery(t *tool) *guess {
	query := t.argument("string", queryNames)
	if query == nil || !t.usesStore() || !t.named("search query recall find retrieve lookup") || matches(`\b(sql|cypher|graphql)\b`, t.description) {
		return nil
	}
	g := newGuess(role.Ranking, "query", t).set(query, "$query").set(t.argument("number", limitNames), "$limit")
	if !t.says(storeNouns) {
		g.doubts += 2
	}
	return g
}

func guessRemove(t *tool, add *guess) *guess {
	if !t.usesStore() || !t.named("delete remove forget") || t.named("all observation collection folder director dir dirs vault") {
		return nil
	}
	g := newGuess(role.Ranking, "remove", t)
	// Best is the name that add gave the document, in the same form.
	for _, p := range add.tool.arguments {
		value := strings.Trim(add.values[pathOf(p)], "[]")
		if !strings.Contains(value, "$id") {
			continue
		}
		if same := t.argument("", reply.Plain(p.Name())); same != nil {
			return g.set(same, value)
		}
		own := strings.TrimSuffix(reply.Plain(p.Name()), "s")
		i := slices.IndexFunc(t.arguments, func(p schema.Property) bool { return matches(own+`s?$`, reply.Plain(p.Name())) })
		if i >= 0 {
			return g.set(&t.arguments[i], value)
		}
	}
	i := slices.IndexFunc(t.arguments, func(p schema.Property) bool { return matches(`(id|key|name|slug|title)s?$`, p.Name()) })
	if i < 0 {
		return nil
	}
	return g.set(&t.arguments[i], "$handle")
}
