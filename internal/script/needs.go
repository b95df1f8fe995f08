package script

import (
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/imports"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// Need is a condition on the server or the machine, such as tool:echo. Any one
// of its values meets it.
type Need struct {
	Kind   string
	Values []string
}

func (n Need) String() string { return n.Kind + ":" + strings.Join(n.Values, ",") }

// Exclusive names the state of the server that a scenario must have to itself.
// Scenarios that name the same state take turns, unless --parallel says otherwise.
type Exclusive string

// The values of the need "exclusive". A scenario without it runs in turn with all others of its kind.
const (
	ExclusiveNone     Exclusive = "none"
	ExclusiveLists    Exclusive = "lists"
	ExclusiveLogLevel Exclusive = "log-level"
)

// addNeed keeps the needs that say how to run the scenario apart from those that say whether to.
func (s *Scenario) addNeed(need Need) {
	switch need.Kind {
	case "exclusive":
		s.Exclusive = Exclusive(need.Values[0])
	case "credentials":
		s.WithoutCredentials = true
	default:
		if need.Kind == "role" && s.Subjects == nil {
			s.Subjects = need.Values
		}
		s.Needs = append(s.Needs, need)
		s.Lists = append(s.Lists, need.lists()...)
	}
}

// isCondition reports whether the need can be met or not, and so can stand in brackets.
func (n Need) isCondition() bool { return n.Kind != "exclusive" && n.Kind != "credentials" }

// lists names the lists that must be read to tell whether the need is met.
func (n Need) lists() []string {
	switch n.Kind {
	case "has":
		return n.Values
	case "tool", "prompt", "resource":
		return []string{n.Kind + "s"}
	}
	return nil
}

// needKinds maps each kind to its possible values; nil allows any.
func needKinds() map[string][]string {
	var revisions, lists []string
	for _, rev := range spec.Revisions() {
		revisions = append(revisions, string(rev))
	}
	for _, list := range spec.Lists() {
		lists = append(lists, list.Member)
	}
	return map[string][]string{
		"tool": nil, "prompt": nil, "resource": nil, "capability": nil, "extension": nil, "language": nil, "exec": nil, "os": nil,
		"has": lists, "transport": {"stdio", "http", "sse"}, "era": {"legacy", "modern"},
		"since": revisions, "until": revisions, "role": nil, "takes": role.Variables(),
		"exclusive": {string(ExclusiveNone), string(ExclusiveLists), string(ExclusiveLogLevel)}, "credentials": {"none"},
	}
}

func parseNeed(text string) (Need, error) {
	kind, values, _ := strings.Cut(text, ":")
	allowed, known := needKinds()[kind]
	if !known || values == "" {
		return Need{}, fmt.Errorf("%q is not a need; write KIND:VALUE, where KIND is tool, prompt, resource, capability, extension, has, transport, era, since, until, language, exec, os, role, takes, exclusive or credentials", text)
	}
	need := Need{kind, strings.Split(values, ",")}
	if !need.isCondition() && len(need.Values) > 1 {
		return Need{}, fmt.Errorf("%s: %s takes one value", text, kind)
	}
	for _, value := range need.Values {
		if allowed != nil && !slices.Contains(allowed, value) {
			return Need{}, fmt.Errorf("%s: %q is not one of %s", text, value, strings.Join(allowed, ", "))
		}
		if err := role.CheckName(value); kind == "role" && err != nil {
			return Need{}, fmt.Errorf("%s: %w", text, err)
		}
		if kind == "os" && value != "unix" && !imports.KnownOS[value] {
			return Need{}, fmt.Errorf("%s: %q is not an operating system that Go knows, nor unix", text, value)
		}
	}
	return need, nil
}

// Unmet says why the need is not met, or returns "" if it is.
func (n Need) Unmet(env Env) string {
	f := env.Facts
	if slices.ContainsFunc(n.Values, func(value string) bool { return meets(n.Kind, value, env) }) {
		return ""
	}
	for _, member := range n.lists() {
		if slices.Contains(f.Unread, member) && f.Refusal != nil {
			return fmt.Sprintf("the list of %s could not be read: %v", member, f.Refusal)
		}
		if slices.Contains(f.Unread, member) {
			return "the list of " + member + " could not be read"
		}
	}
	values := strings.Join(n.Values, " or ")
	switch n.Kind {
	case "tool", "prompt", "resource":
		return fmt.Sprintf("the server lists no %s %s", n.Kind, values)
	case "capability", "extension":
		return "the server does not declare " + values
	case "has":
		return "the server lists no " + values
	case "language":
		return "the server indexes only " + strings.Join(f.Languages, ", ")
	case "role":
		_, whyNone := f.Roles.Find(n.Values...)
		return whyNone
	case "takes":
		if env.Subject != nil {
			return fmt.Sprintf("the binding of %s uses no $%s", env.Subject.Name(), strings.Join(n.Values, " or $"))
		}
	case "exec":
		return values + " is not installed"
	}
	return "needs " + n.String()
}

func meets(kind, value string, env Env) bool {
	f := env.Facts
	lists := func(member, key, name string) bool {
		return slices.ContainsFunc(f.Lists[member], func(item any) bool { return jsonval.String(item, key) == name })
	}
	switch kind {
	case "tool":
		return lists("tools", "name", env.Profile.ToolName(value))
	case "prompt":
		return lists("prompts", "name", value)
	case "resource":
		return lists("resources", "uri", value)
	case "has":
		return len(f.Lists[value]) > 0
	case "capability":
		declared := jsonval.Get(f.Capabilities, strings.Split(value, ".")...)
		return declared != nil && declared != false
	case "extension":
		return f.Declares(value)
	case "role":
		found, _ := f.Roles.Find(value)
		return len(found) > 0
	case "takes":
		return env.Subject != nil && env.Subject.Takes(value)
	case "transport":
		return f.Transport == spec.Transport(value)
	case "era":
		return f.Revision.Modern() == (value == "modern")
	case "since":
		return f.Revision >= spec.Revision(value)
	case "until":
		return f.Revision <= spec.Revision(value)
	case "language":
		return f.Languages == nil || slices.ContainsFunc(f.Languages, func(name string) bool { return strings.EqualFold(name, value) })
	case "os":
		return value == runtime.GOOS || value == "unix" && imports.UnixOS[runtime.GOOS]
	}
	_, err := exec.LookPath(value)
	return err == nil
}

// lineCondition prefixes the number that Parse gives each step.
const lineCondition = "line:"

// endCondition is asked about, and is false, once the last line has run.
const endCondition = "scenario:end"

// conditionNeed reads a condition that testscript does not know as a need.
func conditionNeed(name string) (Need, error) {
	switch name {
	case "stdio", "http", "sse":
		name = "transport:" + name
	case "legacy", "modern":
		name = "era:" + name
	}
	need, err := parseNeed(name)
	if err == nil && !need.isCondition() {
		return Need{}, fmt.Errorf("%s says how to run a whole scenario, so it goes on the # needs: line", name)
	}
	return need, err
}

var stockCondition = regexp.MustCompile(`^(link|symlink|unix|gc|gccgo|go1\.[1-9]\d*|exec:.+)$`)

func (l *linter) condition(text string) error {
	name, closed := strings.CutSuffix(text[1:], "]")
	if !closed {
		return fmt.Errorf("the condition %s has no ]; a space must follow it, and none may be inside", text)
	}
	name = strings.TrimPrefix(name, "!")
	switch {
	case name == "short" || name == "net":
		return fmt.Errorf("[%s] belongs to go test, and a scenario also runs without it", name)
	case stockCondition.MatchString(name) || imports.KnownOS[name] || imports.KnownArch[name]:
		return nil
	}
	need, err := conditionNeed(name)
	if err != nil && !strings.Contains(name, ":") {
		return fmt.Errorf("unknown condition %s%s", text, suggest.Hint(name, strings.Fields("stdio http sse legacy modern linux darwin windows unix symlink")))
	}
	l.scenario.Lists = append(l.scenario.Lists, need.lists()...)
	return err
}
