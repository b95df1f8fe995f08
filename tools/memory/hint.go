package memory

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpconform/mcpconform/tools/internal/store"
	"github.com/mcpconform/mcpconform/tools/memory/internal/terms"
)

const (
	maxProjects    = 10_000 // names that are compared
	maxSuggestions = 5
	maxShownName   = 100 // bytes
)

// projectHint explains an empty result that a project's spelling may have caused. Otherwise it is empty.
func (e *engine) projectHint(ctx context.Context, project string) (string, error) {
	if project == "" {
		return "", nil
	}
	var others []string
	exists := false
	err := e.file.read(ctx, func(conn *sqlite3.Conn) error {
		others = nil
		err := store.Each(conn, "SELECT 1 FROM memories WHERE project = ? LIMIT 1", []any{project}, func(*sqlite3.Stmt) { exists = true })
		if err != nil {
			return err
		}
		return store.Each(conn, "SELECT DISTINCT project FROM memories WHERE project != ? ORDER BY project LIMIT ?", []any{project, maxProjects},
			func(row *sqlite3.Stmt) { others = append(others, row.ColumnText(0)) })
	})
	if err != nil {
		return "", err
	}
	likeness := map[string]int{}
	for _, name := range others {
		likeness[name] = terms.Likeness(project, name)
	}
	alike := slices.DeleteFunc(slices.Clone(others), func(name string) bool { return likeness[name] == 0 })
	slices.SortStableFunc(alike, func(a, b string) int { return likeness[b] - likeness[a] })
	missing := fmt.Sprintf("No memory has the project %s.", shownName(project))
	switch {
	case exists && len(alike) == 0:
		return "", nil
	case exists:
		return "Other projects have a similar name: " + shownNames(alike) + ".", nil
	case len(alike) > 0:
		return missing + " A name must be spelled exactly, and these are similar: " + shownNames(alike) + ".", nil
	case len(others) > 0:
		return missing + " The projects are " + shownNames(others) + ".", nil
	}
	return missing, nil
}

func shownNames(names []string) string {
	var shown []string
	for _, name := range names[:min(len(names), maxSuggestions)] {
		shown = append(shown, shownName(name))
	}
	if len(names) > maxSuggestions {
		shown = append(shown, "and others")
	}
	return strings.Join(shown, ", ")
}

func shownName(name string) string {
	quoted := strconv.Quote(name)
	if len(quoted) > maxShownName {
		return quoted[:characterStart(quoted, maxShownName)] + "…"
	}
	return quoted
}
