package golden

import (
	"encoding/json"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func decode(t *testing.T, text string) any {
	t.Helper()
	v, err := jsonval.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func masks() []Mask {
	return []Mask{{"$id", json.Number("12")}, {"$WORK", "/tmp/12/work"}, {"$name", "job-é"}}
}

func TestHide(t *testing.T) {
	for value, want := range map[string]string{
		`[12,"12",120,true]`:              `["$id","$id",120,true]`,
		`"job 12, not 120 or a12"`:        `"job $id, not 120 or a12"`,
		`"/tmp/12/work/a.txt"`:            `"$WORK/a.txt"`,
		`"/tmp/12/worker"`:                `"/tmp/$id/worker"`,
		`"/tmp/12/work-2 /a/tmp/12/work"`: `"/tmp/$id/work-2 /a/tmp/$id/work"`,
		`"in\\n/tmp/12/work."`:            `"in\\n$WORK."`,
		`{"job-é":["job-éa"]}`:            `{"$name":["job-éa"]}`,
	} {
		if got := jsonval.Key(applyMasks(decode(t, value), masks())); got != want {
			t.Errorf("%s is masked as %s; want %s", value, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, tc := range []struct {
		name, golden, value string
		same                bool
	}{
		{"masked", `{"id": "$id"}`, `{"id": 12}`, true},
		{"another id", `{"id": "$id"}`, `{"id": 13}`, false},
		{"a count that equals the id by chance", `{"id": "$id", "n": 12}`, `{"id": 12, "n": 12}`, true},
		{"the same in prose", `"job $id has 12 rows"`, `"job 12 has 12 rows"`, true},
		{"spellings of a number", `[1.0, 1e2]`, `[1, 100]`, true},
		{"large numbers", `9007199254740993`, `9007199254740992`, false},
		{"a number and its text", `1`, `"1"`, false},
		{"order", `[1, 2]`, `[2, 1]`, false},
		{"an extra item", `[1]`, `[1, 2]`, false},
		{"null and absent", `{"a": null}`, `{}`, false},
	} {
		store := NewStore(fstest.MapFS{"s/g.json": {Data: []byte(tc.golden)}}, "golden", false, func(s string) string { return s })
		err := store.Check("s/g", "", decode(t, tc.value), masks())
		if _, differs := errors.AsType[*Mismatch](err); tc.same && err != nil || !tc.same && !differs {
			t.Errorf("%s: got %v; want the same: %v", tc.name, err, tc.same)
		}
	}
}
