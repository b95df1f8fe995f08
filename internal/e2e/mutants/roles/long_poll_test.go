package roles

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/testkit"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const runTimeout = 6 * time.Second

// longPoll is a search whose handle is its pattern. It takes 100 ms to start. Reading the results
// for "tortoise" takes longer than the run's timeout.
func longPoll() fake.Behaviour {
	s := newSearches(&finder{readDelay: 100 * time.Millisecond})
	start := func(_ *fake.Request, a callArgs) fake.Object {
		time.Sleep(100 * time.Millisecond)
		if err := s.start(a.text("pattern"), a.text("path"), a.text("pattern"), 0); err != nil {
			return fake.Failure(err.Error())
		}
		return fake.Data(fake.Object{"id": a.text("pattern"), "status": "running"})
	}
	read := func(_ *fake.Request, a callArgs) fake.Object {
		if a.text("id") == "tortoise" {
			time.Sleep(runTimeout + 2*time.Second)
		}
		page, _ := s.page(a.text("id"), -1, 100) // an unknown search has an empty page
		return fake.Data(fake.Object{"results": hitObjects(page.hits)})
	}
	return serving(
		declare("start pattern:string path:string", "Start a search.", start),
		declare("read id:string", "Wait for its results.", read),
	)
}

func TestAPlayWaitsForAReplyAsLongAsEitherTimeoutAllows(t *testing.T) {
	testkit.SkipUnlessFull(t)
	t.Parallel()
	scenario := filepath.Join(t.TempDir(), "patient.txtar")
	err := os.WriteFile(scenario, []byte(`# A slow read is waited for.
# needs: role:search.content
write . '["a"] | marked_files("tortoise")'
connect
play -once -timeout 1ms '{pattern: "hare"}'
play -timeout 1m -until 'has_found("a")' '{pattern: "tortoise"}'
expect .found == '["a"]'
`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	profile := saveProfile(t, `{version: 1, roles: {search: {
		content: {tool: start, args: '{pattern: $pattern, path: $dir}', handle: .data.id}, more: {tool: read, args: '{id: $handle}'}}}}`)
	rep := run(t, mcpconform.Config{Command: fake.Command(t, "long poll"), Profile: profile, Paths: []string{scenario}, Timeout: runTimeout})
	if len(rep.Results) == 0 {
		t.Fatalf("nothing ran; the notes are %q", rep.Notes)
	}
	for _, res := range rep.Results {
		if res.Outcome != mcpconform.Pass {
			t.Error(describe(res))
		}
	}
}
