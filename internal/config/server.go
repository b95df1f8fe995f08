package config

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/target"
)

// server returns the server as the file and the flags describe it together.
func (c *Config) server() (*clientfile.Server, error) {
	s := &clientfile.Server{Command: c.Command, URL: c.URL}
	if c.ConfigFile != "" {
		var err error
		s, err = clientfile.Load(c.ConfigFile, c.Server, clientfile.Overrides{Env: c.Env, Header: c.Header})
		if err != nil {
			return nil, fmt.Errorf("--config: %w", err)
		}
	}
	s.Env = slices.Concat(s.Env, c.Env)
	for i, entry := range c.Header {
		if name, value, ok := strings.Cut(entry, ":"); ok {
			value, used, err := clientfile.ExpandHeader(value)
			if err != nil {
				return nil, fmt.Errorf("--header number %d: %w", i+1, err)
			}
			entry = name + ": " + value
			s.Private = append(s.Private, used...)
		}
		s.Header = append(s.Header, entry)
	}
	return s, nil
}

// target says how to reach the server, or why the flags do not fit together.
func (c *Config) target(s *clientfile.Server) (_ *target.Target, err error) {
	t := &target.Target{Command: s.Command, Env: s.Env, Unset: s.Unset, Dir: s.Dir, Header: http.Header{}, StartTimeout: c.StartTimeout}
	switch {
	case len(c.Command) == 0 && c.URL == "":
		return nil, errors.New("no server to test; give -- COMMAND, --url URL or --config FILE")
	case len(c.Command) > 0 && c.Command[0] == "":
		return nil, errors.New("the server's command is empty; is a shell variable unset?")
	case c.ConfigFile != "" && len(c.Command) == 0 && len(c.Env) > 0:
		return nil, errors.New("--env has no effect: the file gives this server a url, so the runner does not start it")
	case c.ConfigFile != "" && c.URL == "" && len(c.Header) > 0:
		return nil, errors.New("--header has no effect: the file gives this server a command, and stdio has no headers")
	case len(c.Command) == 0 && len(c.Env) > 0:
		return nil, errors.New("--env has no effect on a server that the runner does not start; give -- COMMAND too")
	case c.URL == "" && len(c.Header) > 0:
		return nil, errors.New("--header needs --url: stdio has no headers")
	}
	// The entries themselves stay out of these errors, since they may be secrets.
	for i, entry := range c.Env {
		if strings.IndexByte(entry, '=') < 1 {
			return nil, fmt.Errorf("--env number %d is not NAME=VALUE", i+1)
		}
	}
	for i, entry := range s.Header {
		name, value, ok := strings.Cut(entry, ":")
		if !ok || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("--header number %d is not 'Name: value' on one line", i+1+len(c.Header)-len(s.Header))
		}
		t.Header.Add(name, strings.TrimSpace(value))
	}
	if s.URL != "" {
		t.URL, err = clientfile.ParseURL(s.URL)
		if err != nil {
			return nil, fmt.Errorf("--url is %w", err)
		}
	}
	return t, nil
}
