package search

import (
	"cmp"
	"context"
	"strings"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
)

// runnersUp holds the files of the best reading so far, until it is known that no file fits as written.
type runnersUp struct {
	reading reading
	rows    packer
	blocks  []block
}

func (r *runnersUp) add(f *walk.File, fit reading) {
	if fit < r.reading {
		*r = runnersUp{reading: fit}
	}
	if len(r.blocks)*blockBytes > maxSessionBytes {
		return // the search will end at its memory limit before it gets this far
	}
	r.rows.addFile(f.Path)
	if r.rows.full() {
		r.blocks = append(r.blocks, r.rows.take())
	}
}

func (p *plan) searchNames(ctx context.Context, out findings) error {
	var rows packer
	var cut error
	loose := runnersUp{reading: asPart}
	found, passed := 0, 0
	walkErr := p.walk(ctx, out, func(f *walk.File) bool {
		if p.admits(ctx, f) {
			// Stopping at the next file, not at the hit, tells a cut from a natural end.
			if found > 0 && p.stopAtExact && p.names.exact {
				cut = cutShort(reasonExactMatch)
				return false
			}
			switch fit := p.names.best(ctx, f, loose.reading, p.needsDot(f)); fit {
			case asWritten:
				found++
				rows.addFile(f.Path)
				loose = runnersUp{reading: asWritten}
				p.omitted.unwanted.Store(true)
			case noReading:
			default:
				loose.add(f, fit)
			}
		}
		passed++
		if rows.rows > 0 && (found <= firstRows || passed%timeout == 0 || rows.full()) {
			cut = out.add(rows.take())
		}
		return cut == nil
	})
	err := cmp.Or(out.add(rows.take()), cut, walkErr)
	if err != nil || found > 0 {
		return err
	}
	return p.fallBack(&loose, out)
}

// fallBack ends a search in which no file fits the pattern as written.
func (p *plan) fallBack(loose *runnersUp, out findings) error {
	loose.blocks = append(loose.blocks, loose.rows.take())
	switch {
	case loose.blocks[0].rows == 0:
		// A pattern without these may be meant for the files' text, since searchType is easy to forget.
		if !strings.ContainsAny(p.pattern, "*./") {
			out.note(`Only the names of files were searched. Set searchType to "content" to search their text.`)
		}
	case loose.reading == atAnyDepth:
		out.note("No file has that path from the folder searched, so these have it at another depth.")
	default:
		out.note("No file fits the pattern as a whole, so these have it as a part of their name or path.")
	}
	p.omitted.explain(out)
	for _, b := range loose.blocks {
		if err := out.add(b); err != nil {
			return err
		}
	}
	return nil
}
