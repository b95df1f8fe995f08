package index

import (
	"encoding/binary"
	"hash/crc32"
	"reflect"
	"testing"

	"github.com/mcpconform/mcpconform/tools/symbols/internal/parse"
)

// Any bytes behind a right checksum decode to a bounded file that survives a round trip, and no flipped bit goes unseen.
func FuzzRecord(f *testing.F) {
	file := &File{Rel: "a/é.go", Generated: true, stamp: stamp{1, -2, 3, 1 << 60}, Symbols: []parse.Symbol{{Name: "A.b", Kind: parse.Method, StartLine: 1, EndLine: 9, Test: true, Signature: "b()"}}}
	if got := decode(encode(file)); !reflect.DeepEqual(got, file) {
		f.Fatalf("got %+v; want %+v", got, file)
	}
	f.Add(encode(file)[crc32.Size:], uint(40))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x7f"), uint(0))
	f.Fuzz(func(t *testing.T, body []byte, bit uint) {
		if len(body) == 0 {
			return
		}
		record := append(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(body)), body...)
		got := decode(record)
		if got == nil || len(got.Symbols) > len(body) || !reflect.DeepEqual(decode(encode(got)), got) {
			t.Fatalf("%q decodes to %+v", body, got)
		}
		record[bit/8%uint(len(record))] ^= 1 << (bit % 8)
		if decode(record) != nil {
			t.Errorf("damage to bit %d went unseen", bit)
		}
	})
}
