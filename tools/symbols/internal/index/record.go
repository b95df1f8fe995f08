package index

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

// encode packs a file behind a checksum, since SQLite does not notice damage inside a value.
func encode(f *File) []byte {
	b := make([]byte, crc32.Size, 64+96*len(f.Symbols))
	number := func(n int64) { b = binary.AppendVarint(b, n) }
	text := func(s string) { number(int64(len(s))); b = append(b, s...) }
	flag := func(set bool) {
		b = append(b, 0)
		if set {
			b[len(b)-1] = 1
		}
	}
	text(f.Rel)
	text(string(f.LeftOut))
	flag(f.Generated)
	for _, n := range []int64{f.stamp.size, f.stamp.modified, f.stamp.changed, f.stamp.inode, int64(len(f.Symbols))} {
		number(n)
	}
	for _, s := range f.Symbols {
		text(s.Name)
		text(string(s.Kind))
		text(s.Signature)
		number(int64(s.StartLine))
		number(int64(s.EndLine))
		flag(s.Exported)
		flag(s.Test)
		flag(s.Prototype)
	}
	binary.BigEndian.PutUint32(b, crc32.ChecksumIEEE(b[crc32.Size:]))
	return b
}

// decode returns nil for a damaged record.
func decode(b []byte) *File {
	if len(b) <= crc32.Size || binary.BigEndian.Uint32(b) != crc32.ChecksumIEEE(b[crc32.Size:]) {
		return nil
	}
	whole := string(b)
	at := crc32.Size // one allocation serves all the names
	number := func() int64 {
		n, size := binary.Varint(b[at:])
		at += max(size, 0)
		return n
	}
	length := func() int { return int(min(max(number(), 0), int64(len(b)-at))) }
	text := func() string {
		n := length()
		at += n
		return whole[at-n : at]
	}
	flag := func() bool { return number() != 0 }
	f := &File{Rel: text(), LeftOut: Reason(text()), Generated: flag(), stamp: stamp{number(), number(), number(), number()}}
	f.Symbols = make([]parse.Symbol, length())
	for i := range f.Symbols {
		f.Symbols[i] = parse.Symbol{
			Name: text(), Kind: parse.Kind(text()), Signature: text(), StartLine: int(number()), EndLine: int(number()),
			Exported: flag(), Test: flag(), Prototype: flag(),
		}
	}
	return f
}
