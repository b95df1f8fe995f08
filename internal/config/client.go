package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/target"
)

// maxNamed is the most variables that a hint names.
const maxNamed = 5

var variableWord = regexp.MustCompile(`\w+`)

// ClientNotes says where the server's start differs from one by the client that owns its file, or from the usual one.
func (s *Settings) ClientNotes() []string {
	if s.server == nil {
		return nil
	}
	notes := slices.Clone(s.server.Notes)
	switch {
	case !s.ClientEnv:
	case s.Starts():
		notes = append(notes, fmt.Sprintf("--client-env: the server inherits only the variables that %s passes on", s.server.Inheritance().From))
	default:
		notes = append(notes, "--client-env has no effect on a server that the runner does not start")
	}
	for i, note := range notes {
		notes[i] = s.Secrets.Redact(note)
	}
	return notes
}

// clientsVariables returns those that the client sets, but for any that would lead the server out of its profile's folders.
func (s *Settings) clientsVariables() []string {
	if s.profile == nil {
		return s.server.Added
	}
	return slices.DeleteFunc(slices.Clone(s.server.Added), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		_, isSet := s.profile.Env[name]
		return isSet || s.profile.Dir != "" && filepath.IsAbs(value)
	})
}

// narrowEnvironment keeps from the server the variables that its client would keep from it.
func (s *Settings) narrowEnvironment(t *target.Target) {
	inheritance := s.server.Inheritance()
	missing := slices.DeleteFunc(slices.Clone(inheritance.Withheld), func(name string) bool {
		return slices.Contains(t.Unset, name) || slices.ContainsFunc(t.Env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	})
	t.Unset = append(t.Unset, inheritance.Withheld...)
	if len(missing) == 0 {
		return
	}
	remedy := "give it with --env"
	if s.ConfigFile != "" {
		remedy = "add it to the entry's " + inheritance.Key
	}
	t.StartHint = func(stderr string) string {
		words := variableWord.FindAllString(stderr, -1)
		named := slices.DeleteFunc(slices.Clone(missing), func(name string) bool { return len(name) < 3 || !slices.Contains(words, name) })
		if len(named) > 0 {
			names := strings.Join(named[:min(len(named), maxNamed)], " and ")
			return fmt.Sprintf("--client-env kept %s from it, as %s would. If it needs such a variable, %s.", names, inheritance.From, remedy)
		}
		return fmt.Sprintf("--client-env kept %d of your variables from it, as %s would. If it starts without that flag, it needs one of them: %s.",
			len(missing), inheritance.From, remedy)
	}
}
