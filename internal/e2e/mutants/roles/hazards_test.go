package roles

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// scribbler is a store in the file that SCRIBBLES names. It gives no ids, forgets all if it is given none, and loads only when it is written to.
func scribbler(s *fake.Server) {
	file := os.Getenv("SCRIBBLES")
	var loaded []byte
	text := map[string]string{"text": "string"}
	s.Tools = []fake.Tool{
		{Name: "remember", Args: text, Call: func(_ *fake.Request, args fake.Object) fake.Object {
			old, _ := os.ReadFile(file) // there is none at first
			loaded = fmt.Appendln(old, args["text"])
			_ = os.WriteFile(file, loaded, 0o600) // the test sees it if this fails
			return fake.Text("Saved.")
		}},
		{Name: "recall", Args: text, Call: func(*fake.Request, fake.Object) fake.Object { return fake.Text(cmp.Or(string(loaded), "No memories.")) }},
		{Name: "forget", Args: map[string]string{"id": "string"}, Call: func(*fake.Request, fake.Object) fake.Object {
			_ = os.Remove(file) // likewise
			return fake.Text("Forgotten.")
		}},
	}
}

func TestAStoreThatLoadsLateIsNeitherFilledNorWiped(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	store, profile := filepath.Join(dir, "store"), filepath.Join(dir, "profile.yaml")
	for file, text := range map[string]string{store: "precious\n", profile: `{version: 1, roles: {ranking: {
		add: {tool: remember, args: '{text: $text}'}, query: {tool: recall, args: '{text: $query}'}, remove: {tool: forget, args: '{id: $handle}'}}}}`} {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rep, err := mcpconform.Run(t.Context(), mcpconform.Config{Command: fake.Command(t, "scribbler"), Env: []string{"SCRIBBLES=" + store}, Profile: profile, Run: "ranking/any/"})
	if err != nil {
		t.Fatal(err)
	}
	wantAllSkipped(t, rep, "stored outside")
	if left, _ := os.ReadFile(store); !bytes.HasPrefix(left, []byte("precious\n")) || bytes.Count(left, []byte("\n")) > 3 {
		t.Errorf("the store now holds %q; want what it had, and at most two markers", left)
	}
}

func TestALongTableWhoseRowsRepeatIsNotEndless(t *testing.T) {
	t.Parallel()
	for _, size := range []int{500, 100} {
		url := fake.Listen(t.Cleanup, fake.Modern, func(s *fake.Server) {
			s.Tools = []fake.Tool{{Name: "list_rows", Args: map[string]string{"offset": "integer"}, Call: func(_ *fake.Request, args fake.Object) fake.Object {
				offset, _ := jsonval.Int(args, "offset")
				rows := []any{}
				for i := int(offset); i < min(int(offset)+size, 1200); i++ {
					rows = append(rows, fake.Object{"month": fmt.Sprint("m", i%12)})
				}
				return fake.Data(fake.Object{"rows": rows, "total": 1200})
			}}}
		})
		rep, err := mcpconform.Run(t.Context(), mcpconform.Config{URL: url + "/mcp", Call: []string{"list_rows"}, Run: "paging/any/ends"})
		if err != nil || rep.Results[0].Reason != "the last page was not reached" {
			t.Errorf("with pages of %d: %v, %+v", size, err, rep.Results)
		}
	}
}
