package index

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
)

// maxRevisits is how many changed folders are listed one by one. For more, one walk is quicker.
const maxRevisits = 32

// revisit is scan for only the changed paths, which are files or new folders. It lists their
// parents, so that the same ignore rules decide. If it is not complete, a scan must follow.
func (t *Tree) revisit(ctx context.Context, changed map[string]bool) (stale []*walk.File, complete bool) {
	parents := map[string]map[string]bool{} // the changed names in each
	for path := range changed {
		parent := filepath.Dir(path)
		if parents[parent] == nil {
			parents[parent] = map[string]bool{}
		}
		parents[parent][filepath.Base(path)] = true
	}
	if len(parents) > maxRevisits || len(changed) > 0 && len(t.unreadable) > 0 {
		return nil, false
	}
	complete = true
	found := map[string]*walk.File{}
	for parent, names := range parents {
		walk.Walk(ctx, parent, walk.Options{
			Skip: func(rel string, isDir bool) bool {
				entry, _, _ := strings.Cut(rel, "/")
				return !names[entry] || t.skips(filepath.Join(parent, rel), isDir)
			},
			Problem: func(string, error) { complete = false },
		}, func(f *walk.File) bool {
			found[f.Path] = &walk.File{Path: f.Path, Rel: t.rel(f.Path), Name: f.Name}
			return true
		})
	}
	if !complete || ctx.Err() != nil {
		return nil, false
	}
	var gone []string
	for path := range changed {
		rel := t.rel(path)
		if at, known := t.place(rel); known && found[path] == nil {
			t.order = slices.Delete(t.order, at, at+1)
			delete(t.files, rel)
			gone = append(gone, rel)
		}
	}
	t.cache.save(ctx, nil, gone, t.files)
	for _, f := range found {
		if at, known := t.place(f.Rel); !known {
			t.order = slices.Insert(t.order, at, listed{rel: f.Rel})
		}
		stale = append(stale, f)
	}
	return stale, true
}

// rel takes a path below the root.
func (t *Tree) rel(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(path[len(t.root):]), "/")
}

// place finds where a file stands in the order of a walk, or would.
func (t *Tree) place(rel string) (at int, known bool) {
	return slices.BinarySearchFunc(t.order, rel, func(f listed, rel string) int {
		// A folder's files come before any longer name that starts with the folder's.
		return cmp.Compare(strings.ReplaceAll(f.rel, "/", "\x00"), strings.ReplaceAll(rel, "/", "\x00"))
	})
}
