package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// runnersVariables are filled in at each start of the server, and not from the environment.
var runnersVariables = []string{"WORK", "DATA", "CLI", "USER_HOME"}

// bareVariable matches a value that starts with a variable as only a shell would read it.
var bareVariable = regexp.MustCompile(`^\$([A-Z_][A-Z0-9_]*)(/|$)`)

// fillIn fills in the file's references to the environment, and returns its variables unless its profile has them.
func (p *Project) fillIn(server *clientfile.Server) (env []string, err error) {
	if p.ownsServer && p.config == "" {
		if err := fillInAddress(server); err != nil {
			return nil, err
		}
	}
	if p.ownsServer && server.Dir == "" && p.Dir != "." {
		server.Dir = p.Dir
	}
	for _, name := range slices.Sorted(maps.Keys(p.env)) {
		value, err := expand(p.env[name], server)
		if err != nil {
			return nil, fmt.Errorf("env.%s: %w", name, err)
		}
		server.Public = append(server.Public, name+"="+value)
		if p.profile != nil {
			p.profile.Env[name] = value
		} else {
			env = append(env, name+"="+value)
		}
	}
	return env, nil
}

// fillInAddress fills in the URL and the command.
func fillInAddress(server *clientfile.Server) (err error) {
	server.URL, err = expand(server.URL, server)
	if err != nil {
		return fmt.Errorf("url: %w", err)
	}
	if server.URL != "" {
		if _, err := clientfile.ParseURL(server.URL); err != nil {
			return fmt.Errorf("url is %w", err)
		}
	}
	for i, word := range server.Command {
		if i > 0 && secret.PrecedesScript(server.Command[i-1]) {
			continue // the shell does that, and knows how to quote
		}
		server.Command[i], err = expand(word, server)
		if err != nil {
			return fmt.Errorf("command: %w", err)
		}
	}
	return nil
}

// expand fills in one value, and tells the server which parts of it may be secrets.
func expand(text string, server *clientfile.Server) (string, error) {
	bare := bareVariable.FindStringSubmatch(text)
	switch {
	case bare == nil || slices.Contains(runnersVariables, bare[1]):
	case bare[1] == "MOCK":
		return "", errors.New("only a scenario has $MOCK; set this with env before its connect")
	default:
		return "", fmt.Errorf("no shell reads this; write ${%s} for the value of that variable", bare[1])
	}
	expanded, private, err := clientfile.Expand(text, runnersVariables...)
	server.Private = append(server.Private, private...)
	return expanded, err
}
