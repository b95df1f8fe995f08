package search

import (
	"encoding/binary"
	"iter"
)

const (
	// blockBytes is when a block is full. It bounds the work of finding a row.
	blockBytes = 30 << 10
	// rowWeight is about what JSON adds to a row's path and text.
	rowWeight = 48
)

// kind is what a record of a block holds.
type kind uint8

const (
	kindFile kind = iota
	kindMatch
	kindContext
	kindPlace // not a row: where the rows after it are
)

// place is a file, or a part of an Office file. Its strings are valid UTF-8.
type place struct {
	file, part string
	sheet      bool
}

// row is a view into a block.
type row struct {
	kind       kind
	file, part []byte
	sheet      bool
	moved      bool // the row before it, if any, may be in another place
	line       int
	text       []byte
	end        int // of its record
}

func (r *row) weight() int { return len(r.file) + len(r.part) + len(r.text) + rowWeight }

// block is a run of rows, packed so that each costs a few bytes beyond its text
// and nothing for the garbage collector to follow. A record is a varint of
// number<<2|kind, then a varint length and that much text. A place's text is the
// file and then the part; its number is the file's length<<1|sheet.
type block struct {
	data                  []byte
	rows, matches, weight int
}

func (b block) all() iter.Seq[*row] {
	return func(yield func(*row) bool) {
		var r row
		for r.end < len(b.data) {
			head, n := binary.Uvarint(b.data[r.end:])
			size, m := binary.Uvarint(b.data[r.end+n:])
			start := r.end + n + m
			r.end = start + int(size)
			r.kind = kind(head & 3)
			r.line = int(head >> 2)
			r.text = b.data[start:r.end]
			if r.kind == kindPlace {
				r.file = r.text[:r.line>>1]
				r.part = r.text[r.line>>1:]
				r.sheet = r.line&1 == 1
				r.moved = true
				continue
			}
			if !yield(&r) {
				return
			}
			r.moved = false
		}
	}
}

// prefix returns the block's first n rows.
func (b block) prefix(n int) block {
	var p block
	for r := range b.all() {
		if p.rows == n {
			break
		}
		p.data = b.data[:r.end]
		p.count(r.kind, r.weight())
	}
	return p
}

func (b *block) count(k kind, weight int) {
	b.rows++
	b.weight += weight
	if k != kindContext {
		b.matches++
	}
}

// packer builds blocks in a buffer that it reuses.
type packer struct {
	block
	at     place
	placed bool // the block already says where its next row is
}

func (p *packer) moveTo(at place) {
	p.at = at
	p.placed = false
}

func (p *packer) add(k kind, line int, text []byte) {
	where := len(p.at.file) + len(p.at.part)
	if !p.placed {
		number := len(p.at.file) << 1
		if p.at.sheet {
			number++
		}
		p.head(kindPlace, number, where)
		p.data = append(append(p.data, p.at.file...), p.at.part...)
		p.placed = true
	}
	p.head(k, line, len(text))
	p.data = append(p.data, text...)
	p.count(k, where+len(text)+rowWeight)
}

func (p *packer) addFile(path string) {
	p.moveTo(place{file: validText(path)})
	p.add(kindFile, 0, nil)
}

func (p *packer) head(k kind, number, size int) {
	p.data = binary.AppendUvarint(binary.AppendUvarint(p.data, uint64(number)<<2|uint64(k)), uint64(size))
}

func (p *packer) full() bool { return len(p.data) >= blockBytes }

// take returns the rows added since the last call, in memory of their own.
func (p *packer) take() block {
	b := p.block
	b.data = append([]byte(nil), p.data...)
	p.block = block{data: p.data[:0]}
	p.placed = false
	return b
}
