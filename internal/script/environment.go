package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// exportCondition stands between the conditions of an env line and its command, so it is asked about only if that runs.
const exportCondition = "scenario:env"

// assigned returns the variables that the arguments of env set.
func assigned(words []word) (names []string) {
	for _, w := range words {
		if name, _, assigns := strings.Cut(w.text, "="); assigns {
			names = append(names, name)
		}
	}
	return names
}

// serverEnv returns the variables that connect gives the server: those of env, and then those of -env.
func (s *state) serverEnv(in invocation) (env []string, err error) {
	exported := slices.Compact(slices.Sorted(slices.Values(s.exported)))
	if s.env.Starts {
		for _, name := range exported {
			env = append(env, name+"="+s.ts.Getenv(name))
		}
	}
	value, err := s.evalArg(in, "-env")
	switch {
	case err != nil:
		return nil, err
	case !in.has("-env") && !s.env.Starts:
		return nil, s.doWithout(exported)
	case !in.has("-env"):
		return env, nil
	}
	variables, isObject := value.(jsonval.Object)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		text, isString := variables[name].(string)
		isObject = isObject && isString
		env = append(env, name+"="+text)
	}
	switch {
	case !isObject:
		return nil, fmt.Errorf("-env is %s; want an object of strings", jsonval.Show(value))
	case !s.env.Starts:
		return nil, skip("the scenario sets the server's environment, which takes -- COMMAND")
	}
	return env, nil
}

// doWithout deals with variables that cannot reach a server which is already running. One that can only
// be meant for the server skips the scenario, which would otherwise work on real data. Others get a note.
func (s *state) doWithout(names []string) error {
	for _, name := range names {
		value := s.ts.Getenv(name)
		isolates := strings.Contains(value, session.DataDir(s.work)) || s.mock != nil && strings.Contains(value, s.mock.URL)
		ownUse := s.scenario.readsEnv || slices.Contains(s.scenario.expands, name)
		if isolates || !ownUse {
			return skip(fmt.Sprintf("env sets %s for the server, which takes -- COMMAND; a server that is already running would use its real settings", name))
		}
	}
	if len(names) > 0 && s.env.Note != nil {
		s.env.Note(fmt.Sprintf("%s: env sets %s, which did not reach the server, since the runner did not start it", s.scenario.Name, strings.Join(names, ", ")))
	}
	return nil
}
