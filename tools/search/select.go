package search

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
)

// walk visits the files of each target. It fails if a target itself cannot be read, and warns of anything below.
func (p *plan) walk(ctx context.Context, out findings, visit func(*walk.File) bool) (err error) {
	opts := walk.Options{
		Hidden: p.hidden,
		Except: func(o walk.Omission) bool { return p.takesIn(ctx, o) },
		Skip:   func(rel string, isDir bool) bool { return isDir && !p.enters(rel) },
		Problem: func(path string, cause error) {
			if slices.Contains(p.targets, path) {
				err = cause
			} else {
				out.warn(path, cause)
			}
		},
	}
	goOn := true
	for _, target := range p.targets {
		if goOn {
			walk.Walk(ctx, target, opts, func(f *walk.File) bool {
				goOn = visit(f)
				return goOn
			})
		}
	}
	return cmp.Or(ctx.Err(), err)
}

// takesIn reports whether the query asks for an entry that a walk leaves out, and if not, keeps the cause.
func (p *plan) takesIn(ctx context.Context, o walk.Omission) bool {
	hidden := o.Hidden && !p.looksAtHidden(path.Base(o.Rel))
	ignored := o.Ignored && !p.ignored
	var why cause
	switch {
	case o.Link:
		why = isLink
	case hidden && ignored:
		why = isHiddenAndIgnored
	case hidden:
		why = isHidden
	case ignored:
		why = isIgnored
	default:
		return true
	}
	if p.omitted.unwanted.Load() {
		return false
	}
	f := &walk.File{Path: o.Path, Rel: o.Rel}
	switch {
	case !p.filter.admitsDir(o.Rel):
	case o.IsDir:
		p.omitted.add(why, o.Rel+"/")
	case o.Link, p.filter.admitsFile(o.Rel) && p.couldMatch(ctx, f):
		p.omitted.add(why, o.Rel)
	}
	return false
}

// looksAtHidden reports whether a pattern with a leading dot reaches a hidden entry.
// Nobody means the insides of a repository's own folder without naming it.
func (p *plan) looksAtHidden(name string) bool {
	if slices.Contains([]string{".git", ".hg", ".jj", ".svn"}, name) {
		return p.dotted && strings.Contains(p.pattern+p.filePattern, name+"/")
	}
	return p.dotted
}

func (p *plan) enters(dir string) bool {
	if !p.filter.admitsDir(dir) {
		p.omitted.add(isFiltered, dir+"/")
		return false
	}
	if !p.content && !p.omitted.unwanted.Load() && anyFits(p.names.globs[asWritten], dir) {
		p.omitted.add(isFolder, dir+"/")
	}
	return true
}

// admits reports whether a file of the walk is to be searched, and if not, keeps the cause.
func (p *plan) admits(ctx context.Context, f *walk.File) bool {
	var why cause
	switch {
	case !p.filter.admitsFile(f.Rel):
		why = isFiltered
	case p.needsDot(f) && (p.content || p.names.best(ctx, f, asPart, true) == noReading):
		why = isHidden
	default:
		return true
	}
	if !p.omitted.unwanted.Load() && p.couldMatch(ctx, f) {
		p.omitted.add(why, f.Rel)
	}
	return false
}

// needsDot reports whether a file is hidden, and filePattern does not ask for it with a leading dot.
func (p *plan) needsDot(f *walk.File) bool { return f.Hidden && !p.filter.asksForHidden(f.Rel) }

func (p *plan) couldMatch(ctx context.Context, f *walk.File) bool {
	return p.content || p.names.best(ctx, f, asPart, false) != noReading
}
