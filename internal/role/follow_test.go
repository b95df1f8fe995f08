package role

import (
	"strings"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func TestFollowing(t *testing.T) {
	const anything = `{"properties": {"q": {}, "id": {}, "at": {}, "n": {"default": 25}}}`
	inBackground := map[string]string{"content": "{q: $pattern}", "more": "{id: $handle, at: $cursor}"}
	byOffset := map[string]string{"content": "{q: $pattern}", "more": "{id: $handle, at: $offset}"}
	byHandle := map[string]string{"content": "{q: $pattern}", "more": "{id: $handle}"}
	tests := []struct {
		name, role, first string
		args              map[string]string
		want              int      // results to wait for
		replies           []string // the last is repeated; one that begins with ! is an error
		sees              string   // a jq condition on what was observed, or else a part of the error
	}{
		{
			"a random id that holds a marker is no result", Search, "content", inBackground, 1,
			[]string{`{"id": "7ZQ4QZ2"}`, `{"id": "7ZQ4QZ2", "done": true, "hits": ["zqaqz"]}`}, `.found == ["a"]`,
		},
		{
			"a result on the first two pages is a repeat", Search, "content", inBackground, 2,
			[]string{`{"id": 1, "next": "c1", "hits": ["zqaqz"]}`, `{"next": null, "hits": ["zqaqz", "zqbqz"]}`}, `.repeats | unique == ["a"]`,
		},
		{
			"the last page may be read twice", Search, "content", inBackground, 2,
			[]string{`{"id": 1, "next": "c1", "hits": ["zqaqz"]}`, `{"next": null, "hits": ["zqbqz"]}`}, `.repeats == [] and .running == false`,
		},
		{
			"results that come after an empty page came during the work", Search, "content", inBackground, 2,
			[]string{`{"id": 1, "next": "c1", "hits": ["zqaqz"]}`, `{"next": "c1", "hits": []}`, `{"next": null, "hits": ["zqbqz"]}`}, `.resultsWhileRunning`,
		},
		{
			"full pages after the work has ended did not", Search, "content", inBackground, 2,
			[]string{`{"id": 1, "status": "running"}`, `{"next": "c1", "hits": ["zqaqz"]}`, `{"next": null, "hits": ["zqbqz"]}`}, `.found == ["a", "b"] and .resultsWhileRunning == false`,
		},
		{
			"nor did a page that follows an empty one at another place", Search, "content", inBackground, 2,
			[]string{`{"id": 1, "next": "c1", "hits": ["zqaqz"]}`, `{"next": "c2", "hits": []}`, `{"next": null, "hits": ["zqbqz"]}`}, `.found == ["a", "b"] and .resultsWhileRunning == false`,
		},
		{
			"nor one that follows a second reading of the first", Search, "content", byOffset, 2,
			[]string{`{"id": 1, "hits": ["zqaqz"]}`, `{"hits": ["zqaqz"]}`, `{"hits": ["zqbqz"], "done": true}`}, `.found == ["a", "b"] and .resultsWhileRunning == false`,
		},
		{
			"a list that is given whole each time grew during the work", Search, "content", byHandle, 2,
			[]string{`{"id": 1, "hits": ["zqaqz"]}`, `{"hits": ["zqaqz"]}`, `{"hits": ["zqaqz", "zqbqz"], "done": true}`}, `.resultsWhileRunning`,
		},
		{
			"a read that fails is kept", Search, "content", inBackground, 1,
			[]string{`{"id": 1}`, "!expired"}, `.failed == false and .error == "expired"`,
		},
		{
			"a default is a limit", Search, "content", map[string]string{"content": "{q: $pattern}"}, 1,
			[]string{"zqaqz zqbqz"}, `.limits == [25] and .largestPage == 2`,
		},
		{
			"output that is always read from its start", Process, "start", map[string]string{"start": "{q: $command}", "read": "{id: $handle, at: $offset}"}, 2,
			[]string{"pid 7", "zqaqz"}, `.stuck`,
		},
		{"no id", Search, "content", inBackground, 1, []string{"Searching."}, "give roles.search.content a handle"},
		{"no way to read", Process, "start", map[string]string{"start": "{q: $command}"}, 1, []string{"Started."}, "no profile binds process.read"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			replies := test.replies
			call := func(*Operation, jq.Vars) (*reply.Reply, error) {
				text, failed := strings.CutPrefix(replies[0], "!")
				replies = replies[min(1, len(replies)-1):]
				return reply.New(jsonval.Object{"text": text, "isError": failed}), nil
			}
			op := bind(t, test.role, anything, test.args)[test.first]
			first, _ := call(op, nil)
			observed, err := op.Observe(t.Context(), jq.Vars{}, first, time.Now(), 0)
			if err != nil {
				t.Fatal(err)
			}
			if err := observed.Follow(t.Context(), call, Goal{Want: test.want, Timeout: 100 * time.Millisecond}); err != nil {
				if !strings.Contains(err.Error(), test.sees) {
					t.Errorf("got %v; want %s", err, test.sees)
				}
				return
			}
			condition, err := jq.Compile("", test.sees, nil)
			if err != nil {
				t.Fatalf("there was no error with %q", test.sees)
			}
			holds, err := condition.One(t.Context(), observed.Value(), nil)
			if holds != true {
				t.Errorf("got %s, %v; want %s", jsonval.Encode(observed.Value()), err, test.sees)
			}
		})
	}
}
