package draft

import (
	"context"
	"io/fs"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// Read lists a server's tools, and returns the draft of a profile for it.
func Read(ctx context.Context, builtin fs.FS, cfg config.Config) (string, error) {
	settings, err := config.Check(builtin, cfg)
	if err != nil {
		return "", err
	}
	return From(ctx, settings)
}

// From is Read for settings that have been checked.
func From(ctx context.Context, settings *config.Settings) (string, error) {
	facts, err := readFacts(ctx, settings)
	if err := settings.Explain(ctx, err); err != nil {
		return "", err
	}
	server := Server{Name: facts.Name, Command: settings.Command, Known: profile.For(settings.Builtin, facts.Name)}
	return settings.Secrets.Redact(New(facts.Lists["tools"], facts.Revision).Profile(server)), nil
}

func readFacts(ctx context.Context, settings *config.Settings) (*session.Facts, error) {
	launcher, err := settings.NewLauncher(ctx)
	if err != nil {
		return nil, err
	}
	defer launcher.Close()
	return detect.WithTools(ctx, launcher, settings.Revision)
}
