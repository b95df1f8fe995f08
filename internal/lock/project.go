package lock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Open reads a lock file. If it is about to be updated, one that holds nothing worth keeping gives nil.
func Open(file string, update bool) (*Catalogue, error) {
	locked, err := Read(file)
	missing := errors.Is(err, fs.ErrNotExist)
	replaceable := missing || errors.Is(err, ErrEmpty) || errors.Is(err, ErrConflict)
	switch {
	case replaceable && update:
		return nil, nil
	case missing:
		return nil, fmt.Errorf("%s does not exist; --update writes it", file)
	case replaceable:
		return nil, fmt.Errorf("%w; --update writes it afresh", err)
	case err != nil && update:
		return nil, fmt.Errorf("%w; it was left as it is", err)
	}
	return locked, err
}

// Save writes the catalogue to a file.
func (c *Catalogue) Save(file string) error {
	data, err := c.Encode()
	if err != nil {
		return err
	}
	return textfile.Write(file, data)
}

// Judge checks a project's lock as a part of its run, and says if it has written the file.
// An update takes in no breaking change: whoever asks for it may only have goldens in mind.
func Judge(ctx context.Context, settings *config.Settings, result *report.Execution) (updated []string) {
	began := time.Now()
	updated, err := compareOrUpdate(ctx, settings, result)
	if err != nil {
		result.Findings = append(result.Findings, session.Trouble(settings.Rules, err))
	}
	result.Took = time.Since(began)
	return updated
}

func compareOrUpdate(ctx context.Context, settings *config.Settings, result *report.Execution) (updated []string, err error) {
	file := settings.Project.Lock
	locked, err := Open(file, settings.Update)
	if err != nil {
		return nil, err
	}
	live, err := ReadServer(ctx, settings, "", locked)
	if err != nil {
		return nil, err
	}
	result.Revision = live.Revision
	verb := "created "
	if locked != nil {
		changes := Compare(locked, live)
		if !settings.Update || len(changes) == 0 || changes.Count(Breaking) > 0 {
			result.Findings = changes.findings(settings)
			return nil, nil
		}
		verb = "updated "
	}
	if err := live.Save(file); err != nil {
		return nil, err
	}
	return []string{verb + file}, nil
}

// findings has one for each breaking change. The others share a cause, and so are reported together.
func (cs Changes) findings(settings *config.Settings) (findings []session.Finding) {
	for _, c := range cs {
		f := judge.Finding{Rule: settings.Rules.Rule("lock.current"), Message: c.Path + ": " + c.Why}
		if c.Kind == Breaking {
			f.Rule = settings.Rules.Rule("lock.breaking")
			f.Cause = f.Message
		}
		before, after := excerpts(string(c.Before), string(c.After))
		findings = append(findings, session.Finding{Finding: f, Detail: "before  " + before + "\nafter   " + after})
	}
	return findings
}
