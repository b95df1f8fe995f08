package roles

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/role/draft"
	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

var bindingText = regexp.MustCompile(`(\w+): \{tool: (\w+), args: '\{(.*?)\}'`)

// bindingsIn returns the tool and the sorted arguments of each operation in a profile.
func bindingsIn(profile string) map[string]string {
	found := map[string]string{}
	uncommented := regexp.MustCompile(`(?m)^ *#.*`).ReplaceAllString(profile, "")
	for _, match := range bindingText.FindAllStringSubmatch(uncommented, -1) {
		found[match[1]] = match[2] + " " + strings.Join(slices.Sorted(strings.SplitSeq(match[3], ", ")), ", ")
	}
	return found
}

// The legal designs pass with the bindings that were written for them by hand, so a draft with the same ones runs unedited.
func TestDraftsHaveTheBindingsOfTheLegalDesigns(t *testing.T) {
	for _, r := range []role{searchRole(), processRole(), timeoutsRole()} {
		for _, d := range r.legal {
			text, err := draft.Read(t.Context(), mcpconform.Files(), config.Config{URL: fake.Listen(t.Cleanup, d.server) + "/mcp"})
			if err != nil {
				t.Fatal(err)
			}
			got := bindingsIn(text)
			// A binding that is named for its tool is one for paging.
			maps.DeleteFunc(got, func(name, binding string) bool { return strings.HasPrefix(binding, name+" ") })
			want := bindingsIn(d.profile)
			if len(want) == 0 || !maps.Equal(got, want) {
				t.Errorf("%s/%s: the draft has\n%q; want\n%q", r.name, d.name, got, want)
			}
		}
	}
}

func TestADraftRunsUnedited(t *testing.T) {
	cfg := mcpconform.Config{Command: fake.Command(t, "search/prose grep"), Run: "^search/any/(every-match|limit)$", Revision: "2025-11-25"}
	text, err := draft.Read(t.Context(), mcpconform.Files(), config.Config{Command: cfg.Command})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Profile = saveProfile(t, text)
	if rep := run(t, cfg); rep.Summary != (mcpconform.Summary{Pass: 2}) {
		t.Errorf("got %+v; want 2 passes under\n%s", rep.Results, text)
	}
}
