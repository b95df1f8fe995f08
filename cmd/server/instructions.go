package main

import "strings"

const commonInstructions = "Relative paths start from the server's roots. Offsets count from 0. " +
	"maxBytes limits a reply, and one that is cut says how to get the rest."

// familyInstructions holds what the names of a family's arguments do not say.
func familyInstructions() map[string]string {
	return map[string]string{
		"search": "start_search: a pattern that ends in an extension is a whole file name. Then earlyTermination stops at the first such file, and timeout_ms is 1500 unless given. " +
			"Regexes are RE2, and literalSearch takes pattern as text. Separate globs with | or commas. ignoreCase covers both. " +
			"Hidden and ignored files need includeHidden and includeIgnored. For maxResults and timeout_ms, 0 means no limit. " +
			"wait_ms is how long to wait for a full page.",
		"process": "Processes: a wait lasts at most an hour. shell is $SHELL unless given, else /bin/sh or cmd. " +
			"Use pty for programs that buffer their output or prompt only on a terminal. " +
			`input gets a final newline, except on a pty after a key such as \u0003. ` +
			"wait_for_prompt false returns at once. signal is a name such as SIGINT. verbose_timing says when output came and why the wait ended. " +
			"In detectedBy, kernel is a fact and text a guess.",
		"symbols": "search_symbols: methods are named Owner.method. A regex ignores case, and lists by path. fts ranks, splits camelCase and mends typos. " +
			"The first call builds an index, and later ones see every edit.",
		"memory": "Memories: only content is searched, and any word may match. It holds at most 1 MiB. importance multiplies the score. " +
			"project must be spelled exactly. list_memories with id and contentOffset reads on in a long memory.",
		"websearch": "Web search: sessionId comes from listSessions or a reply's _meta; with noSessionPersistence it cannot be resumed. " +
			"timeout is in ms, at most 600000, and then the text so far is returned. maxResponseLength is in words, and only a request. " +
			"model is sonnet, opus, haiku or a full name. effort is low, medium, high, xhigh, max or ultracode. listSessions gives times in ms since 1970.",
	}
}

// instructions returns what a model is told about these families, or "" if there is nothing to tell.
func instructions(names []string) string {
	paragraphs := []string{commonInstructions}
	for _, name := range names {
		text := familyInstructions()[name]
		if text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	if len(paragraphs) == 1 {
		return ""
	}
	return strings.Join(paragraphs, "\n")
}
