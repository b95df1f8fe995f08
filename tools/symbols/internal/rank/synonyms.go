package rank

import (
	"slices"
	"strings"
)

// synonyms are the words that programmers use for one another.
var synonyms = [...]string{
	"create new make mk", "delete remove rm del erase", "find search lookup", "fetch retrieve get", "save store persist",
	"start begin", "stop halt terminate", "run execute exec", "add append insert", "copy clone duplicate", "check validate verify",
	"serialize marshal encode", "deserialize unmarshal decode", "size length len", "directory dir folder", "error err exception",
	"config configuration settings", "initialize init setup", "transaction tx txn", "temporary temp tmp", "string str", "message msg",
	"number num", "integer int", "database db", "argument arg", "context ctx", "request req", "regex regexp",
}

// matchSynonyms is for queries of several words, whose other terms keep the matches to the point.
func (m *Matches) matchSynonyms(t int) {
	if !m.query.spaced {
		return
	}
	term := m.query.terms[t]
	for _, group := range synonyms {
		if !strings.Contains(group, term) || !slices.Contains(strings.Fields(group), term) {
			continue
		}
		for other := range strings.FieldsSeq(group) {
			if w, ok := m.names.wordIDs[other]; ok && other != term {
				m.creditWord(t, w, fitSynonym)
			}
		}
	}
}
