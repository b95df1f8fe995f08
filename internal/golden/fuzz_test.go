package golden

import (
	"testing"
	"testing/fstest"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func FuzzValueFitsItsOwnGolden(f *testing.F) {
	for _, seed := range []string{
		`{"id":12,"at":"2026-12-01T12:00:00Z","n":12,"token":"a"}`, `"job-é in /tmp/12/work/a took 12ms: $ID $id [redacted]"`,
		`{"V1StGXR8Z5jdHi6BmyT":1,"V2StGXR8Z5jdHi6BmyT":"{\"pid\":7}"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := jsonval.Decode(data)
		if err != nil {
			return
		}
		file := Steady([]any{value, "kept"}, masks(), keep)
		store := NewStore(fstest.MapFS{"g.json": {Data: file}}, ".", false, keep)
		if err := store.Check("g", "", Varying{[]any{value, "kept"}}, masks()); err != nil {
			t.Errorf("%v: %s", err, file)
		}
		if store.Check("g", "", Varying{[]any{value, "changed"}}, masks()) == nil {
			t.Errorf("a change beside it fits %s", file)
		}
	})
}
