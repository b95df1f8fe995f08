package symbols

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
	"github.com/mcpconform/mcpconform/tools/symbols/internal/rank"
)

type query struct {
	pattern, filePattern string
	kind                 parse.Kind
	ranked               bool
	offset, limit        int
}

type answer struct {
	TotalMatches int               `json:"totalMatches"`
	Results      []result          `json:"results"`
	Corrections  []rank.Correction `json:"corrections,omitempty"`
	Notes        []string          `json:"notes,omitempty"`
	Metrics      struct {
		Tier       string `json:"tier"`
		TookMs     int64  `json:"tookMs"`
		Candidates int    `json:"candidates"`
	} `json:"searchMetrics"`
	Meta struct {
		TotalItems    int  `json:"totalItems"`
		ReturnedItems int  `json:"returnedItems"`
		Truncated     bool `json:"truncated"`
	} `json:"_meta"`
}

type result struct {
	SymbolID       string     `json:"symbolId"`
	Name           string     `json:"name"`
	Kind           parse.Kind `json:"kind"`
	Signature      string     `json:"signature"`
	File           string     `json:"file"`
	Root           string     `json:"root,omitempty"`
	StartLine      int        `json:"startLine"`
	EndLine        int        `json:"endLine"`
	RelevanceScore float64    `json:"relevanceScore,omitempty"`
}

// A hit is a symbol, by its place in engine.files.
type hit struct {
	file, symbol int
	score        float32
}

func (e *engine) search(ctx context.Context, q query, progress Progress) (*answer, error) {
	start := time.Now()
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := e.refresh(ctx, progress); err != nil {
		return nil, err
	}
	if e.outdated {
		e.catalogue()
	}
	q.filePattern = strings.ToLower(strings.ReplaceAll(q.filePattern, `\`, "/"))
	a := &answer{Results: []result{}}
	var err error
	if q.ranked {
		err = e.searchRanked(q, a)
	} else {
		err = e.searchRegex(ctx, q, a)
	}
	if err != nil {
		return nil, err
	}
	if a.TotalMatches == 0 {
		a.Notes = append(a.Notes, e.whyNothing(q, a)...)
	}
	a.Notes = append(a.Notes, e.leftOut...)
	if err := e.unsaved(); err != nil {
		a.Notes = append(a.Notes, fmt.Sprintf("The results are current, but %v.", err))
	}
	a.Meta.TotalItems = a.TotalMatches
	a.Meta.ReturnedItems = len(a.Results)
	a.Meta.Truncated = a.TotalMatches-len(a.Results) > q.offset
	a.Metrics.TookMs = time.Since(start).Milliseconds()
	return a, nil
}

func (q *query) admits(f *file, symbol int) bool {
	return q.kind == "" || f.Symbols[symbol].Kind == q.kind
}

func (e *engine) searchRegex(ctx context.Context, q query, a *answer) error {
	m := newMatcher(q.pattern)
	a.Metrics.Tier = "regex"
	if m.invalid != nil {
		a.Metrics.Tier = "substring"
		a.Notes = append(a.Notes, fmt.Sprintf("The pattern is not a valid regex, so it was matched as a substring (%v).", m.invalid))
	}
	matches, err := e.matchNames(ctx, m)
	if err != nil {
		return err
	}
	for i, f := range e.files {
		wanted := strings.Contains(f.lower, q.filePattern)
		for j, name := range f.names {
			if !matches[name] {
				continue
			}
			a.Metrics.Candidates++
			if !wanted || !q.admits(f, j) {
				continue
			}
			a.TotalMatches++
			if a.TotalMatches > q.offset && len(a.Results) < q.limit {
				a.Results = append(a.Results, e.result(hit{file: i, symbol: j}))
			}
		}
	}
	return nil
}

func (e *engine) searchRanked(q query, a *answer) error {
	words := rank.NewQuery(q.pattern)
	kinds := kindsForWord(words.Kind())
	ranking, err := rank.Search(words, &e.names, &e.paths)
	if err != nil {
		return err
	}
	best := topHits{keep: min(q.offset, math.MaxInt32-q.limit) + q.limit, floor: -math.MaxFloat32}
	for i, f := range e.files {
		wanted := strings.Contains(f.lower, q.filePattern)
		place := ranking.Place(f.location)
		all := ranking.MatchesAll(place)
		for j, name := range f.names {
			if !all && !ranking.MatchesName(name) {
				continue
			}
			a.Metrics.Candidates++
			if !wanted || !q.admits(f, j) {
				continue
			}
			a.TotalMatches++
			score := ranking.Score(name, place)
			if score <= best.floor {
				continue
			}
			penalty := f.penalties[j]
			if kinds != nil && !slices.Contains(kinds, f.Symbols[j].Kind) {
				penalty += otherKind
			}
			best.add(hit{i, j, penalize(score, penalty)})
		}
	}
	best.trim()
	a.Metrics.Tier = "bm25"
	if len(best.hits) > 0 {
		first := best.hits[0]
		a.Corrections = ranking.Corrections(e.files[first.file].names[first.symbol])
		if len(a.Corrections) > 0 {
			a.Metrics.Tier = "fuzzy"
		}
	}
	for _, h := range best.hits[min(q.offset, len(best.hits)):] {
		r := e.result(h)
		share := float64((h.score + maxPenalty) / (ranking.Ceiling() + maxPenalty))
		r.RelevanceScore = min(max(math.Round(1000*share), 1), 1000) / 1000
		a.Results = append(a.Results, r)
	}
	return nil
}

// topHits keeps the best hits without sorting them all. Hits arrive in path
// order, which settles ties, so pages never overlap.
type topHits struct {
	hits  []hit
	keep  int
	floor float32
}

func (l *topHits) add(h hit) {
	if h.score > l.floor {
		l.hits = append(l.hits, h)
		if len(l.hits)/4 > l.keep {
			l.trim()
		}
	}
}

func (l *topHits) trim() {
	slices.SortFunc(l.hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.file-b.file, a.symbol-b.symbol)
	})
	if len(l.hits) >= l.keep {
		l.hits = l.hits[:l.keep]
		l.floor = l.hits[l.keep-1].score
	}
}

func (e *engine) result(h hit) result {
	f := e.files[h.file]
	s := f.Symbols[h.symbol]
	r := result{Name: s.Name, Kind: s.Kind, Signature: s.Signature, File: f.Rel, StartLine: s.StartLine, EndLine: s.EndLine}
	namesakes := func(other *file, end int) (n int) {
		for i, name := range other.names[:end] {
			if name == f.names[h.symbol] && other.Symbols[i].Kind == s.Kind {
				n++
			}
		}
		return n
	}
	earlier := namesakes(f, h.symbol)
	if len(e.roots) > 1 {
		r.Root = f.root
		for _, other := range e.files[:h.file] {
			if other.Rel == f.Rel {
				earlier += namesakes(other, len(other.names))
			}
		}
	}
	r.SymbolID = f.Rel + "::" + s.Name + "::" + string(s.Kind)
	if earlier > 0 {
		r.SymbolID += fmt.Sprintf("#%d", earlier+1)
	}
	return r
}
