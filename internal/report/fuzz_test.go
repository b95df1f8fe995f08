package report

import (
	"bytes"
	"encoding/xml"
	"testing"
)

// What loads can be merged and written in every format, and what is written loads again, unchanged.
func FuzzLoadAndMerge(f *testing.F) {
	whole := JSON(reportOf(Pass, Fail, Skip))
	shard := func(index string) []byte {
		return []byte(`{"formatVersion":1,"server":{"revisions":["r"]},"results":[],"shard":{"index":` + index + `,"count":2,"unseen":{"1":"gone"},` +
			`"attempts":[{"result":{"scenario":"s` + index + `","revision":"r"},"sightings":[{"root":"x","first":{"rule":"a","outcome":"fail"},"events":1}]}]}}`)
	}
	f.Add(whole, shard("1"))
	f.Add(shard("2"), shard("1"))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var files []File
		for _, data := range [][]byte{first, second} {
			if r, err := decode(data); err == nil {
				files = append(files, File{"r.json", r})
			}
		}
		merged, err := Merge(files)
		if err != nil {
			return
		}
		written := JSON(merged)
		if again, err := decode(written); err != nil || !bytes.Equal(JSON(again), written) {
			t.Errorf("%s does not load as it was written (%v)", written, err)
		}
		if err := xml.Unmarshal(JUnit(merged), new(struct{})); err != nil {
			t.Errorf("JUnit: %v", err)
		}
		if _, err := HTML(merged); err != nil {
			t.Errorf("HTML: %v", err)
		}
		Annotations(merged, "")
		JobSummary(merged, 10_000)
	})
}
