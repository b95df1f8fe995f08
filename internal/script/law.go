package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"

	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// rolePrelude helps the scenarios of roles to make markers and to compare replies.
const rolePrelude = `
def mark: "zq\(.)qz";
def numbered($prefix; $count): [range($count) | "\($prefix)\(.)"];
def marked_files($text): ($text | if test("^[a-z]+$") then "-" + . else "" end) as $word
	| map(mark | {key: "\(.)\($word).txt", value: "\($text) \(.)\n"}) | from_entries;
def looking_for($word): {pattern: $word, glob: "*\($word)*", name: $word};
def marked_note($name; $text): {id: ($name | mark), text: "\($name | mark) \($text)"};
def sh_script($name): "sh " + ($WORK + "/" + $name | if test("^[\\w/.+-]+$") then . else @sh end);
def has_found($name): any(.found[]; . == $name);
def not_in($words): map(select(. as $word | any($words[]; startswith($word)) | not));
def says_more_than($usual): .failed or (.words | not_in($usual)) != [];`

func qualityCommand() *command {
	return &command{
		name: "quality", offline: true,
		doc: "From here on, a failed check only means that the server lacks the [quality](roles/README.md#laws-and-qualities) that the scenario is named for. " +
			"It fails the run only if the profile claims that quality.",
		lint: func(l *linter, _ invocation) error {
			l.scenario.IsQuality = true
			return l.needsRole("quality")
		},
		run: func(s *state, _ invocation) error {
			s.isQuality = true
			return nil
		},
	}
}

// needsRole checks that the scenario has a subject, and with roles that it is one of theirs.
func (l *linter) needsRole(command string, roles ...string) error {
	if l.scenario.Subjects == nil {
		return fmt.Errorf("%s needs a role; put a line such as # needs: role:%s above it", command, cmp.Or(append(roles, "search.content")...))
	}
	for _, subject := range l.scenario.Subjects {
		if len(roles) > 0 && !slices.ContainsFunc(roles, func(name string) bool { return strings.HasPrefix(subject, name) }) {
			return fmt.Errorf("%s is for role:%s, but the scenario's first role is %s", command, roles[0], subject)
		}
	}
	return nil
}

// recordRoleFailure reports a failed check as a breach of the law that the scenario's header states, or as a quality that is lacking.
func (s *state) recordRoleFailure(f *failure) {
	message := strings.ReplaceAll(f.message+s.lastError(), s.work, "$WORK") // so that it is the same in every run
	if tool := s.env.Subject.Tool; !strings.HasPrefix(message, tool+" ") {
		message = tool + ": " + message
	}
	s.outcome.Lacks = s.isQuality
	if s.isQuality && !s.env.Profile.HasClaim(s.scenario.Name) {
		s.outcome.Skip = "the server lacks this quality, which is no fault: " + message
		return
	}
	law := *s.scenario.library.Rules.Rule(spec.RuleExpect)
	law.Asks = cmp.Or(s.scenario.Summary, law.Asks)
	law.Why = s.scenario.Why
	finding := session.Finding{
		Finding: judge.Finding{Rule: &law, Message: message, Cause: s.scenario.Name + " " + s.env.Subject.Name()},
		Detail:  cmp.Or(f.detail, s.detail),
	}
	if !f.unrelated {
		finding.Sent, finding.Received = s.sent, s.received
	}
	if s.session != nil {
		finding.Events = s.session.Around(finding.Finding)
	}
	s.add(finding)
}

// lastError adds to a check that found results missing the error that came in their place, which is the likelier cause.
func (s *state) lastError() string {
	text := jsonval.String(s.dot, "error")
	hasResults := len(jsonval.Array(s.dot, "found")) > 0 && jsonval.Get(s.dot, "failed") == true
	if text == "" || hasResults {
		return ""
	}
	return "; the last reply was the error " + jsonval.Show(strings.ReplaceAll(text, s.work, "$WORK"))
}
