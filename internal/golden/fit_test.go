package golden

import (
	"testing"
	"testing/fstest"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestVaryingHidesChanceAndShowsChange(t *testing.T) {
	for _, c := range []struct{ recorded, same, changed string }{
		{`"3 rows at 2026-01-02T03:04:05.678Z"`, `"3 rows at 2027-11-12T13:14:15Z"`, `"4 rows at 2027-11-12T13:14:15Z"`},
		{`"at Fri Dec 25 2026 09:08:28 GMT+0000 (UTC)"`, `"at Sat Jan 02 2027 10:00:00 GMT+0100 (Central European Time)"`, `"at Invalid Date"`},
		{`"Fri, 25 Dec 2026 09:08:28 GMT"`, `"Sat, 2 Jan 2027 10:00:00 GMT"`, `"never"`},
		{`"7 files in 12ms"`, `"7 files in 1.5s"`, `"8 files in 12ms"`},
		{`{"tookMs":3,"at":1766653708123,"timeoutMs":5}`, `{"tookMs":40,"at":1766653709000,"timeoutMs":5}`, `{"tookMs":3,"at":1766653708123,"timeoutMs":6}`},
		{`"{\"id\":\"0b9f6c1e-8d3a-4c57-9e21-5a7d3f0c4b68\",\"n\":1}"`, `"{\"id\":\"11111111-8d3a-4c57-9e21-5a7d3f0c4b68\",\"n\":1}"`, `"{\"n\":1}"`},
		{`"made V1StGXR8Z5jdHi6BmyT"`, `"made looksLikeAWordToo"`, `"lost V1StGXR8Z5jdHi6BmyT"`},
		{`"next q8Z+3kV/x1Lm9Tw2bQ=="`, `"next AAAA/3kVxx1Lm9Tw+bQ="`, `"next none, sorry"`},
		{`"parseUtf8HeaderValue"`, `"parseUtf8HeaderValue"`, `"parseUtf8HeaderName"`},
		{`"getUserByIdOrName"`, `"getUserByIdOrName"`, `"getUserByIdOrMail"`},
		{`"da39a3ee5e6b4b0d3255bfef95601890afd80709"`, `"da39a3ee5e6b4b0d3255bfef95601890afd80709"`, `"ea39a3ee5e6b4b0d3255bfef95601890afd80709"`},
		{`{"price":"$5","due":"2026-03-01"}`, `{"price":"$5","due":"2026-03-01"}`, `{"price":"$5","due":"2026-03-02"}`},
	} {
		decode := func(text string) any {
			v, err := jsonval.Decode([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			return v
		}
		keep := func(text string) string { return text }
		data := Steady(decode(c.recorded), nil, keep)
		store := NewStore(fstest.MapFS{"g.json": {Data: data}}, ".", false, keep)
		if err := store.Check("g", "", Varying{decode(c.same)}, nil); err != nil {
			t.Errorf("%s does not fit %s", c.same, data)
		}
		if store.Check("g", "", Varying{decode(c.changed)}, nil) == nil {
			t.Errorf("%s fits %s", c.changed, data)
		}
	}
}
