package config

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/mcpconform/mcpconform/internal/config/clientfile"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Settings is a Config that has been checked, with the files that it names read.
type Settings struct {
	Config          // with its defaults, what the project file adds, and the Command and URL of a client's file
	Given   Config  // as the user gave it
	Project Project // its File is "" if there is none

	Builtin fs.FS // the built-in scenarios, goldens, fixtures and profiles
	Rules   *spec.Catalogue
	Secrets *secret.Set

	server  *clientfile.Server
	profile *profile.Profile
}

// Read reads the project file and the profile, which is enough to say what a run would consist of.
func Read(builtin fs.FS, cfg Config) (*Settings, error) {
	s := &Settings{Config: cfg, Given: cfg, Builtin: builtin, Rules: spec.Builtin(), Secrets: secret.Find(secret.Sources{})}
	var err error
	s.Project, err = s.applyProject(builtin)
	if err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	s.profile = s.Project.profile
	if s.Profile != "" {
		s.profile, err = profile.Load(builtin, s.Profile)
	}
	return s, err
}

// Check reads all the files that cfg names and the variables that they refer to, without touching the server.
func Check(builtin fs.FS, cfg Config) (*Settings, error) {
	s, err := Read(builtin, cfg)
	if err != nil {
		return nil, err
	}
	return s, s.FindServer()
}

// Fails reports whether a finding fails the run, unless a baseline excuses it.
func (s *Settings) Fails(f session.Finding) bool {
	return f.Rule.Level.Fails() || s.StopsClient(f) || s.Strict && f.Rule.Level != spec.Trouble
}

// StopsClient reports whether a finding is about a client that the user has named.
func (s *Settings) StopsClient(f session.Finding) bool {
	return slices.ContainsFunc(f.Rejections(), func(r spec.Rejection) bool { return slices.Contains(s.Clients, string(r.Client)) })
}

// NamedProfile returns the profile that the user has named, or nil.
func (s *Settings) NamedProfile() *profile.Profile { return s.profile }

// NewLauncher returns what starts the server and opens sessions with it. The caller closes it.
func (s *Settings) NewLauncher(ctx context.Context) (*session.Launcher, error) {
	t, err := s.Target()
	if err != nil {
		return nil, err
	}
	launcher, err := session.NewLauncher(ctx, t, s.profile, s.Rules, s.Timeout)
	if err != nil {
		return nil, err
	}
	launcher.Alias = s.server.Name()
	launcher.HoldsSecret = s.Secrets.HoldsCredential
	return launcher, nil
}

// ChooseProfile is for a launcher without a profile, once the server has given its
// name. The reference server's profile is applied unasked. Any other that fits is only
// returned, for the caller to mention: a name is not proof enough to let scenarios write.
func (s *Settings) ChooseProfile(launcher *session.Launcher, serverName string) (suggested *profile.Profile) {
	if launcher.Profile != nil {
		return nil
	}
	fits := profile.For(s.Builtin, serverName)
	if fits != nil && fits.Name == profile.Reference && len(s.Command) > 0 {
		launcher.Profile = fits
		return nil
	}
	return fits
}

// ErrInterrupted is the error for a command whose context ended first.
var ErrInterrupted = errors.New("interrupted before the run was complete")

// Explain returns the error that a command which ended with err shows to the user.
func (s *Settings) Explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	if err == nil {
		return nil
	}
	if text := s.Secrets.Redact(err.Error()); text != err.Error() {
		return errors.New(text) // the wrapped errors hold the secret too
	}
	return err
}
