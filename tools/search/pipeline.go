package search

import (
	"context"
	"runtime"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/tools/internal/walk"
)

const (
	firstBatch = 4 // small, so that the first rows come soon
	maxBatch   = 64
	// timeout is how many files the walk may pass while a batch waits to fill.
	timeout = 512
	// With blockBytes, these bound the rows that wait for their turn.
	batchesPerWorker = 8
	piecesPerBatch   = 8
)

// batch is a run of files for one worker, and what it finds in them.
type batch struct {
	files  []*walk.File
	pieces chan piece // closed after the last
}

// piece is some rows, and then perhaps why a file was not searched in full.
type piece struct {
	block
	path    string
	problem error
}

// searchContent scans files in parallel and reports their rows in the order of
// the walk. Workers take batches in that order too, so the batch whose turn it
// is always has one, and the others can be made to wait.
func (p *plan) searchContent(ctx context.Context, out findings) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	workers := runtime.GOMAXPROCS(0)
	todo := make(chan batch, workers*batchesPerWorker)
	ordered := make(chan batch, workers*batchesPerWorker)
	var walkErr error
	running.Go(func() {
		defer close(ordered)
		defer close(todo)
		walkErr = p.sendBatches(ctx, out, func(b batch) bool { return send(ctx, todo, b) && send(ctx, ordered, b) })
	})
	for range workers {
		running.Go(func() { p.work(ctx, todo) })
	}
	for b := range ordered {
		for piece := range b.pieces {
			// After a cancellation pieces go missing, and no row may follow a gap.
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := out.add(piece.block); err != nil {
				return err
			}
			if piece.rows > 0 {
				p.omitted.unwanted.Store(true)
			}
			if piece.problem != nil {
				out.warn(piece.path, piece.problem)
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if !p.omitted.unwanted.Load() {
		if !p.literal && strings.ContainsAny(p.pattern, `([{*+?^$|\`) {
			out.note("The pattern was read as a regular expression. Set literalSearch to find the text as it is.")
		}
		p.omitted.explain(out)
	}
	return walkErr
}

// sendBatches hands out the files of the walk in batches that grow.
func (p *plan) sendBatches(ctx context.Context, out findings, hand func(batch) bool) error {
	var files []*walk.File
	size, waited := firstBatch, 0
	flush := func() bool {
		b := batch{files, make(chan piece, piecesPerBatch)}
		size = min(2*size, maxBatch)
		waited = 0
		files = make([]*walk.File, 0, size)
		return hand(b)
	}
	err := p.walk(ctx, out, func(f *walk.File) bool {
		if p.admits(ctx, f) {
			files = append(files, f)
		}
		waited++
		return len(files) == 0 || (len(files) < size && waited < timeout) || flush()
	})
	if len(files) > 0 {
		flush()
	}
	return err
}

func (p *plan) work(ctx context.Context, todo <-chan batch) {
	s := newScanner(p)
	defer s.opener.Close()
	for b := range todo {
		s.emit = func(found piece) { send(ctx, b.pieces, found) }
		for _, f := range b.files {
			if ctx.Err() != nil {
				break
			}
			err := s.scan(ctx, f)
			switch {
			case s.binary:
				p.omitted.add(isBinary, f.Rel)
			case err != nil:
				s.emit(piece{s.out.take(), f.Path, err})
			}
		}
		s.flush()
		close(b.pieces)
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
