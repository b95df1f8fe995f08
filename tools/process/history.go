package process

import (
	"bytes"
	"cmp"
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

// Limits on the output that is kept. Beyond them the oldest is dropped, and replies say so.
const (
	blockSize     = 64 << 10
	maxKept       = 16 << 20 // by one session
	maxKeptInAll  = 64 << 20
	minKept       = 256 << 10 // by one session, however much the others hold
	maxReplyBytes = 256 << 10
	maxTailBytes  = 8 << 10
)

// history is the newest output of a session. Positions count from the start of
// all its output, dropped or not.
type history struct {
	inAll *atomic.Int64 // the bytes that all sessions keep

	blocks       [][]byte // each full but the last
	start, end   int64
	droppedLines int
	newlines     int
}

func (h *history) append(data []byte) {
	h.newlines += bytes.Count(data, []byte{'\n'})
	for len(data) > 0 {
		if n := len(h.blocks); n == 0 || len(h.blocks[n-1]) == blockSize {
			h.blocks = append(h.blocks, h.makeRoom())
		}
		last := &h.blocks[len(h.blocks)-1]
		n := min(len(data), blockSize-len(*last))
		*last = append(*last, data[:n]...)
		data = data[n:]
		h.end += int64(n)
		h.inAll.Add(int64(n))
	}
}

// makeRoom drops what is over the limits, and returns an empty block: a dropped one, if it can.
func (h *history) makeRoom() (spare []byte) {
	for h.size() >= maxKept || h.size() > minKept && h.inAll.Load() >= maxKeptInAll {
		spare = h.dropBlock()[:0]
	}
	return spare
}

func (h *history) dropBlock() []byte {
	block := h.blocks[0]
	h.blocks[0] = nil
	h.blocks = h.blocks[1:]
	h.start += int64(len(block))
	h.droppedLines += bytes.Count(block, []byte{'\n'})
	h.inAll.Add(-int64(len(block)))
	return block
}

// shrink drops whole blocks until at most size bytes are kept.
func (h *history) shrink(size int64) {
	for h.size() > size {
		h.dropBlock()
	}
}

func (h *history) size() int64 { return h.end - h.start }

// slice copies at most n bytes from a position that is still kept.
func (h *history) slice(from int64, n int) []byte {
	out := make([]byte, 0, min(int64(n), h.end-from))
	for at := int(from - h.start); len(out) < cap(out); {
		block := h.blocks[at/blockSize][at%blockSize:]
		block = block[:min(len(block), cap(out)-len(out))]
		out = append(out, block...)
		at += len(block)
	}
	return out
}

// lines counts an unfinished last line too.
func (h *history) lines() int {
	if h.size() > 0 && h.slice(h.end-1, 1)[0] != '\n' {
		return h.newlines + 1
	}
	return h.newlines
}

// seek returns where a line starts, or the oldest position if that has been dropped.
func (h *history) seek(line int) int64 {
	at, left := h.start, line-h.droppedLines
	for _, block := range h.blocks {
		if n := bytes.Count(block, []byte{'\n'}); n < left {
			at += int64(len(block))
			left -= n
			continue
		}
		return at + int64(lineLength(block, left))
	}
	return h.end
}

// lineLength returns the length of the first n lines of text.
func lineLength(text []byte, n int) int {
	at := 0
	for ; n > 0; n-- {
		i := bytes.IndexByte(text[at:], '\n')
		if i < 0 {
			return len(text)
		}
		at += i + 1
	}
	return at
}

// lineAt returns the number of the line that holds a position.
func (h *history) lineAt(position int64) int {
	line := h.newlines
	for i, at := len(h.blocks)-1, h.end; i >= 0 && at > position; i-- {
		at -= int64(len(h.blocks[i]))
		line -= bytes.Count(h.blocks[i][max(0, position-at):], []byte{'\n'})
	}
	return line
}

// excerpt is a piece of output.
type excerpt struct {
	text             string
	next             int64 // the position after it
	dropped          int64 // bytes that were wanted but are no longer kept
	first, count     int   // its lines
	remaining, total int
	more             bool
	ending           string // the last of all the output, from no earlier than text
	end              int64  // the position after that
}

// read returns at most maxLines lines from a position, within the size of a reply.
func (h *history) read(from int64, maxLines int) excerpt {
	at := max(from, h.start)
	text := h.slice(at, maxReplyBytes)
	for skipped := 0; at == h.start+int64(skipped) && h.start > 0 && skipped < utf8.UTFMax-1 && len(text) > 0 && !utf8.RuneStart(text[0]); skipped++ {
		text = text[1:] // the rest of a character whose start was dropped
		at++
	}
	if at+int64(len(text)) < h.end {
		text = text[:cleanCut(text)]
	}
	text = text[:lineLength(text, maxLines)]
	e := excerpt{text: string(text), next: at + int64(len(text)), dropped: at - from, first: h.lineAt(at), total: h.lines()}
	for range bytes.Lines(text) {
		e.count++
	}
	e.ending = string(h.slice(max(at, h.end-maxTailBytes), maxTailBytes))
	e.end = h.end
	e.more = e.next < h.end
	if e.more {
		e.remaining = e.total - h.lineAt(e.next)
	}
	return e
}

// cleanCut returns the length of the whole lines in text, or if it has none, of its whole characters.
func cleanCut(text []byte) int {
	return cmp.Or(bytes.LastIndexByte(text, '\n')+1, wholeCharacters(text))
}

// shortened returns the excerpt with at most size bytes of its text.
func (e excerpt) shortened(size int) excerpt {
	if size >= len(e.text) {
		return e
	}
	size = cleanCut([]byte(e.text[:size]))
	e.next -= int64(len(e.text) - size)
	e.text = e.text[:size]
	newlines := strings.Count(e.text, "\n")
	e.count = max(newlines, min(size, 1))
	e.remaining = e.total - e.first - newlines
	e.more = true
	return e
}
