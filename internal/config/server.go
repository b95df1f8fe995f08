package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/profile"
)

// inProcessURL is the address at which a handler is asked, unless the user gives another.
const inProcessURL = "http://127.0.0.1/mcp"

// FindServer completes the settings with the server and its secrets.
func (s *Settings) FindServer() (err error) {
	s.server, err = s.describeServer()
	if err != nil {
		return err
	}
	fromProject, err := s.Project.fillIn(s.server)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Project.File, err)
	}
	given := s.server.Env
	s.server.Env = nil
	for _, entry := range given {
		if profile.NamesFolder(entry) { // a path below the scenario's folders is no secret, and the rerun line needs it
			s.server.Public = append(s.server.Public, entry)
		} else {
			s.server.Env = append(s.server.Env, entry)
		}
	}
	s.Secrets = s.server.Secrets()
	s.server.Env = slices.Concat(s.clientsVariables(), given, fromProject, s.Env) // the last of a name wins
	s.Command = s.server.Command
	s.URL = s.server.URL
	return s.expandAccess()
}

// describeServer returns the server as a client's file and the flags describe it together.
func (s *Settings) describeServer() (*clientfile.Server, error) {
	server := &clientfile.Server{Command: s.Command, URL: s.URL}
	if s.Handler != nil {
		server.URL = cmp.Or(server.URL, inProcessURL)
	}
	if s.ConfigFile != "" {
		var err error
		server, err = clientfile.Load(s.ConfigFile, s.Server, clientfile.Overrides{Env: s.Env, Header: s.Header})
		if err != nil {
			return nil, fmt.Errorf("--config: %w", err)
		}
	}
	server.Env = slices.Concat(server.Env, s.Env)
	for i, entry := range s.Header {
		if name, value, ok := strings.Cut(entry, ":"); ok {
			value, used, err := clientfile.ExpandHeader(value)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.nameHeader(i), err)
			}
			entry = name + ": " + value
			server.Private = append(server.Private, used...)
		}
		server.Header = append(server.Header, entry)
	}
	return server, nil
}

// nameHeader says where one of the headers was given. The header itself may be a secret.
func (s *Settings) nameHeader(i int) string {
	ofProject := len(s.Header) - len(s.Given.Header)
	if i < ofProject {
		return fmt.Sprintf("%s: header number %d, in the order of their names,", s.Project.File, i+1)
	}
	return fmt.Sprintf("--header number %d", i+1-ofProject)
}

// NamesFolders reports whether the server is started with $WORK or $DATA, and so has state of its own there.
func (s *Settings) NamesFolders() bool {
	return s.Starts() && (slices.ContainsFunc(s.server.Env, profile.NamesFolder) || s.Project.ownsServer && slices.ContainsFunc(s.Command, profile.NamesFolder))
}

// Target says how to reach the server, or why the flags do not fit together.
func (s *Settings) Target() (*target.Target, error) {
	t, err := s.locate()
	if err != nil || t.Site == nil {
		return t, err
	}
	return t, s.addIdentities(t)
}

// locate returns the target without its users.
func (s *Settings) locate() (_ *target.Target, err error) {
	server := s.server
	header := http.Header{}
	t := &target.Target{
		Command: server.Command, Env: server.Env, Unset: append([]string{auth.SecretVariable}, server.Unset...), Dir: server.Dir, StartTimeout: s.StartTimeout,
		Handler: s.Handler, Streams: s.Streams, FillsCommand: s.Project.ownsServer,
	}
	if s.ClientEnv {
		s.narrowEnvironment(t)
	}
	switch {
	case !s.namesServer():
		return nil, errors.New("no server to test; give -- COMMAND, --url URL or --config FILE\nor name it in " + ProjectFile + ", which conformance init writes")
	case s.URL == "" && s.HTTPClient != nil:
		return nil, errors.New("an HTTPClient needs a URL")
	case len(s.Command) > 0 && s.Command[0] == "":
		return nil, errors.New("the server's command is empty; is a shell variable unset?")
	case s.ConfigFile != "" && len(s.Command) == 0 && len(s.Env) > 0:
		return nil, errors.New("--env has no effect: the file gives this server a url, so the runner does not start it")
	case s.ConfigFile != "" && s.URL == "" && len(s.Header) > 0:
		return nil, errors.New("--header has no effect: the file gives this server a command, and stdio has no headers")
	case !s.Starts() && len(s.Env) > 0:
		return nil, errors.New("--env has no effect on a server that the runner does not start; give -- COMMAND too")
	case s.URL == "" && len(s.Header) > 0:
		return nil, errors.New("--header needs --url: stdio has no headers")
	}
	// The entries themselves stay out of these errors, since they may be secrets.
	for i, entry := range s.Env {
		if strings.IndexByte(entry, '=') < 1 {
			return nil, fmt.Errorf("--env number %d is not NAME=VALUE", i+1)
		}
	}
	for i, entry := range server.Header {
		name, value, ok := strings.Cut(entry, ":")
		if !ok || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("%s is not 'Name: value' on one line", s.nameHeader(i+len(s.Header)-len(server.Header)))
		}
		header.Add(name, strings.TrimSpace(value))
	}
	if server.URL != "" {
		t.URL, err = clientfile.ParseURL(server.URL)
		if err != nil {
			return nil, fmt.Errorf("--url is %w", err)
		}
	}
	return t, s.addSite(t, header)
}

// Unreached says what is meant for the server's start, although the runner does not start it, or returns "".
func (s *Settings) Unreached() string {
	const consequence = " cannot reach a server that is already running, so that uses its own data; give its command too"
	switch {
	case s.Starts():
		return ""
	case s.profile.Confines():
		return "the environment, folder and arguments of the profile " + s.profile.Name + consequence
	case len(s.Project.env) > 0:
		return "the env of " + s.Project.File + consequence
	}
	return ""
}
