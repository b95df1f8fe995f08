package lock

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/secret"
)

func TestItemChangesAreClassified(t *testing.T) {
	// The verdicts are for the change, and for the way back.
	const table = `
bc tools 'annotations':{'readOnlyHint':true} 'annotations':{}
bc tools 'annotations':{'destructiveHint':false} 'annotations':{'destructiveHint':true}
-- tools 'annotations':{'readOnlyHint':true,'destructiveHint':false} 'annotations':{'readOnlyHint':true}
-- tools 'title':null 'annotations':{'readOnlyHint':false,'openWorldHint':true},'execution':{'taskSupport':'forbidden'}
bc tools 'execution':{'taskSupport':'optional'} 'execution':{'taskSupport':'required'}
bb tools 'execution':{} 'execution':{'taskSupport':'required'}
bc tools 'outputSchema':{} 'title':null
ww tools 'annotations':{'title':'a'} 'annotations':{'title':'b'}
bc prompts 'arguments':[{'name':'a'}] 'arguments':[{'name':'a','required':true}]
bb prompts 'arguments':[] 'arguments':[{'name':'a','required':true}]
cb prompts 'arguments':[] 'arguments':[{'name':'a'}]
-- prompts 'arguments':[{'name':'a'},{'name':'b'}] 'arguments':[{'name':'b','required':false},{'name':'a'}]
bb resources 'mimeType':'text/plain' 'mimeType':'image/png'
-- resources 'size':1 'size':2,'annotations':{'lastModified':'2025-01-01'}`
	for line := range strings.Lines(strings.TrimSpace(table)) {
		row := strings.Fields(line)
		with := func(members string) *Catalogue {
			return offering(t, row[1], parse(t, `{'name':'n','uri':'u',`+members+`}`))
		}
		a, b := with(row[2]), with(row[3])
		if got := worst(Compare(a, b)) + worst(Compare(b, a)); got != row[0] {
			t.Errorf("got %s for %s", got, line)
		}
	}
}

func TestItemsThatShareANameAreKeptInAnyOrder(t *testing.T) {
	a, b := parse(t, `{'name':'n','title':'a'}`), parse(t, `{'name':'n','title':'b'}`)
	both := offering(t, "tools", a, b)
	if cs := Compare(both, offering(t, "tools", b, a, b)); len(cs) > 0 {
		t.Error(cs.Text())
	}
	if got := worst(Compare(both, offering(t, "tools", a))); got != "b" {
		t.Errorf("losing one of them gives %s", got)
	}
}

func TestAHiddenValueMatchesWhatStandsInItsPlace(t *testing.T) {
	with := func(key, verb string) *Catalogue {
		return offering(t, "resources", parse(t, fmt.Sprintf(`{'uri':'db://%[1]s/x','title':'%[2]s %[1]s'}`, key, verb)))
	}
	locked := with("hunter2", "uses")
	locked.Hide(func(s string) string { return strings.ReplaceAll(s, "hunter2", secret.Hidden) })
	for verb, want := range map[string]string{"uses": "-", "needs": "w"} {
		live := with("another", verb)
		live.HideLike(locked)
		if worst(Compare(locked, live)) != want {
			t.Errorf("%s: got %s", verb, Compare(locked, live).Text())
		}
	}
}

func TestVersion1IsReadAndWrittenUnchanged(t *testing.T) {
	const path = "testdata/version1.json"
	c, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(path)
	if got, err := c.Encode(); err != nil || !bytes.Equal(got, bytes.ReplaceAll(want, []byte("\r"), nil)) {
		t.Errorf("got %s (%v)", got, err)
	}
}

func BenchmarkCompare10000ChangedTools(b *testing.B) {
	with := func(limit int) *Catalogue {
		var tools []any
		for i := range 10_000 {
			tools = append(tools, parse(b, fmt.Sprintf(`{'name':'t%d','inputSchema':{'type':'object','properties':{'a':{'type':'string','maxLength':%d}}}}`, i, limit)))
		}
		return offering(b, "tools", tools...)
	}
	before, after := with(2), with(1)
	for b.Loop() {
		Compare(before, after)
	}
}
