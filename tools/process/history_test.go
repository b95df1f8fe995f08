package process

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"
)

func TestCleanerIgnoresWhereWritesAreCut(t *testing.T) {
	const input, want = "\x1b[1;31m€\x1b[0m😀\x1b[2K\x1b\x1b[mé\xff\x1b[3", "€😀\x1b[2K\x1bé\xff\x1b[3"
	for size := 1; size <= len(input); size++ {
		var c cleaner
		var got []byte
		for rest := []byte(input); len(rest) > 0; rest = rest[min(size, len(rest)):] {
			got = append(got, c.clean(bytes.Clone(rest[:min(size, len(rest))]))...)
			if shown := bytes.ReplaceAll(got, []byte{0xff}, nil); !utf8.Valid(shown) {
				t.Fatalf("size %d: %q ends inside a character", size, got)
			}
		}
		got = append(got, c.flush()...)
		if string(got) != want {
			t.Errorf("size %d: got %q; want %q", size, got, want)
		}
	}
}

func TestPagesJoinUpAndLinesAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 20 {
		h := history{inAll: &atomic.Int64{}}
		cursor := int64(0)
		var written, got strings.Builder
		page := func() {
			e := h.read(cursor, 1+random.IntN(5))
			if len(e.text) > maxReplyBytes || !utf8.ValidString(e.text) || e.first != strings.Count(got.String(), "\n") {
				t.Fatalf("a page of %d bytes from line %d is too long, cut badly or misplaced", len(e.text), e.first)
			}
			cursor = e.next
			got.WriteString(e.text)
		}
		for range 30 {
			piece := strings.Repeat("€x", []int{0, 3, 20_000, 90_000}[random.IntN(4)]) + []string{"\n", "\n\n", ""}[random.IntN(3)]
			written.WriteString(piece)
			h.append([]byte(piece))
			if random.IntN(2) == 0 {
				page()
			}
		}
		for cursor < h.end {
			page()
		}
		if got.String() != written.String() {
			t.Fatal("the pages do not add up to what was written")
		}
		at := int64(0)
		n := 0
		for line := range strings.Lines(written.String()) {
			if h.seek(n) != at {
				t.Fatalf("line %d is found at %d; want %d", n, h.seek(n), at)
			}
			at += int64(len(line))
			n++
		}
		if h.lines() != n || h.seek(n+1) != h.end {
			t.Fatalf("%d lines are counted; want %d", h.lines(), n)
		}
	}
}

func TestOldOutputIsDroppedAndCounted(t *testing.T) {
	h := history{inAll: &atomic.Int64{}}
	line := []byte(strings.Repeat("€", 33) + "\n")
	const lines = 2 * maxKept / 100
	for range lines {
		h.append(line)
	}
	e := h.read(0, 1)
	if h.size() > maxKept || h.inAll.Load() != h.size() || e.dropped+int64(len(e.text)) != e.next || e.dropped < maxKept-100 {
		t.Errorf("%d bytes are kept, and the reply is %+v", h.size(), e)
	}
	if !utf8.ValidString(e.text) || e.total != lines || e.first+1+e.remaining != lines {
		t.Errorf("got %+v; want whole characters, and line numbers that count what was dropped", e)
	}

	h.inAll.Add(maxKeptInAll)
	h.append(bytes.Repeat(line, 1000))
	if h.size() > minKept+blockSize || h.size() < minKept-blockSize {
		t.Errorf("%d bytes are kept while others hold all the room; want about %d", h.size(), minKept)
	}
}
