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
		{`"2026-01-02T03:04:05Z"`, `"2026-01-02T03:04:05.6+01:00"`, `"Fri, 25 Dec 2026 09:08:28 GMT"`},
		{`"2026-01-02T03:04:05Z"`, `"2026-01-02T03:04Z"`, `"2026-01-02T03:04:05"`},
		{`"2026-01-02 03:04:05"`, `"2027-01-02 03:04:05"`, `"2026-01-02T03:04:05"`},
		{`{"createdAt":"2026-01-02T03:04:05Z"}`, `{"createdAt":"2027-01-02T03:04:05Z"}`, `{"createdAt":1766653708}`},
		{`{"createdAt":1766653708}`, `{"createdAt":1766653709.5}`, `{"createdAt":1766653708123}`},
		{`{"createdAt":1766653708}`, `{"createdAt":1766653709}`, `{"createdAt":"1766653708"}`},
		{`{"time":3}`, `{"time":0.25}`, `{"time":"03:04:05"}`},
		{`"since 1766653708123"`, `"since 1766653709000"`, `"since 1766653708"`},
		{`"PID 4821: Process 4821 gave 7"`, `"PID 93: Process 93 gave 7"`, `"PID 4821: Process 4821 gave 8"`},
		{`{"pid":12,"text":"12 left at 12:00:12","n":12}`, `{"pid":345,"text":"345 left at 13:00:01","n":12}`, `{"pid":12,"text":"12 left at 12:00:12","n":13}`},
		{`{"pid":2026,"at":"2026-01-02T03:04:05Z"}`, `{"pid":7,"at":"2027-02-03T03:04:05Z"}`, `{"pid":2026,"at":"never"}`},
		{`{"jobId":"9f86d081","text":"9f86d081 ran"}`, `{"jobId":"0a1b2c3d","text":"0a1b2c3d ran"}`, `{"jobId":"9f86d081","text":"9f86d081 failed"}`},
		{`"user: ann\npassword: hunter2"`, `"user: ann\npassword: swordfish"`, `"user: bob\npassword: hunter2"`},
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

// The goldens here stand for those that users have stored. Add to them, but never change them.
func TestStoredGoldensKeepTheirVerdict(t *testing.T) {
	for _, c := range []struct{ golden, fits, differs string }{
		{`"at $TIME"`, `"at Fri, 25 Dec 2026 09:08:28 GMT"`, `"at noon"`},
		{`{"at":"$TIME"}`, `{"at":1766653708}`, `{"at":true}`},
		{`{"$TIME":1}`, `{"2026-01-02T03:04:05Z":1}`, `{"today":1}`},
		{`"$TIME [redacted]"`, `"03:04:05 -----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----"`, `"03:04:05"`},
		{`"password: hunter2 at $TIME"`, `"password: hunter2 at 03:04:05"`, `"password: swordfish at 03:04:05"`},
		{`{"dbPass":"hunter2"}`, `{"dbPass":"hunter2"}`, `{"dbPass":"swordfish"}`},
		{`{"PWD":"[redacted]"}`, `{"PWD":"/project"}`, `{"PWD":""}`},
		{`{"pid":"$ID","text":"gave 42"}`, `{"pid":42,"text":"gave 42"}`, `{"pid":43,"text":"gave 43"}`},
		{
			`["$TIME(iso)","$TIME(iso-no-zone)","$TIME(spaced)","$TIME(spaced-no-zone)","$TIME(slashes)","$TIME(http)","$TIME(javascript)","$TIME(ctime)","$TIME(locale)","$TIME(clock)"]`,
			`["2026-01-02T03:04:05Z","2026-01-02T03:04:05","2026-01-02 03:04:05 +0000 UTC","2026-01-02 03:04:05","2026/01/02 03:04:05","Fri, 25 Dec 2026 09:08:28 GMT",` +
				`"Fri Dec 25 2026 09:08:28 GMT+0000 (UTC)","Fri Dec 25 09:08:28 UTC 2026","12/25/2026, 9:08:28 AM","09:08:28"]`, `[]`,
		},
		{
			`["$TIME(unix-seconds)","$TIME(unix-millis)","$TIME(unix-micros)","$TIME(unix-nanos)","$TIME(number-seconds)","$TIME(number-millis)","$TIME(number-micros)","$TIME(number-nanos)",{"time":"$TIME(number)"}]`,
			`["1766653708","1766653708123","1766653708123456","1766653708123456789",1766653708,1766653708123,1766653708123456,1766653708123456789,{"time":3}]`, `[]`,
		},
	} {
		store := NewStore(fstest.MapFS{"g.json": {Data: []byte(c.golden)}}, ".", false, func(text string) string { return text })
		if err := store.Check("g", "", Varying{Unfold("[" + c.fits + "]").([]any)[0]}, nil); err != nil {
			t.Errorf("%s does not fit %s", c.fits, c.golden)
		}
		if store.Check("g", "", Varying{Unfold("[" + c.differs + "]").([]any)[0]}, nil) == nil {
			t.Errorf("%s fits %s", c.differs, c.golden)
		}
	}
}
