package lock

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// ReadServer reads all that a server offers in a revision, or fails. Given an earlier catalogue and
// no revision, it keeps to that one's while the server speaks it. It hides the same values in both.
func ReadServer(ctx context.Context, settings *config.Settings, asked string, locked *Catalogue) (*Catalogue, error) {
	revision := asked
	if locked != nil && revision == "" {
		revision = string(locked.Revision)
	}
	live, err := readRevision(ctx, settings, revision)
	if errors.Is(err, detect.ErrUnspoken) && asked == "" {
		live, err = readRevision(ctx, settings, "")
	}
	if err := settings.Explain(ctx, err); err != nil {
		return nil, err
	}
	redact := redactor(settings)
	live.Hide(redact)
	if locked != nil {
		locked.Hide(redact)
		live.HideLike(locked)
	}
	return live, nil
}

// scratchFolder matches the start of $WORK and $DATA, which a project may have given the server.
var scratchFolder = regexp.MustCompile(`[^\s"'=]*[/\\]mcpconform-\d+[/\\](data|\d+)`)

// redactor also hides the project's folder, which differs from one checkout to the next.
func redactor(settings *config.Settings) func(string) string {
	dir, err := filepath.Abs(settings.Project.Dir)
	isShort := err != nil || filepath.Dir(dir) == filepath.Dir(filepath.Dir(dir)) // a name such as /app could be part of anything
	return func(text string) string {
		text = scratchFolder.ReplaceAllLiteralString(text, secret.Hidden)
		if !isShort {
			text = golden.ReplacePath(text, dir, secret.Hidden)
		}
		return settings.Secrets.Redact(text)
	}
}

func readRevision(ctx context.Context, settings *config.Settings, revision string) (*Catalogue, error) {
	launcher, err := settings.NewLauncher(ctx)
	if err != nil {
		return nil, err
	}
	defer launcher.Close()
	progress := report.NewProgress(settings.Progress)
	progress.Stage("waiting for the server", 0)
	defer progress.Clear()

	found, err := detect.Run(ctx, launcher, detect.Options{Revision: revision})
	if err != nil {
		return nil, err
	}
	if len(found.Revisions) == 0 {
		return nil, errors.New("no conversation could be opened; conformance run shows why")
	}
	facts := found.Revisions[len(found.Revisions)-1] // of two eras the older, which every transport has
	work, err := launcher.NewDir()
	if err != nil {
		return nil, err
	}
	s, err := launcher.Connect(ctx, facts, work)
	if err != nil {
		return nil, err
	}
	defer s.End(ctx)
	live, err := ask(ctx, s, facts.Revision)
	if err != nil && s.Died() {
		return nil, target.WithStderr(err, s.Server.Stderr())
	}
	return live, err
}

func ask(ctx context.Context, s *session.Session, rev spec.Revision) (*Catalogue, error) {
	c := s.Client
	reply, err := c.Open(ctx, s.Server.StartTimeout())
	if err := replyFailure(c.Greeting().Method, reply, err); err != nil {
		return nil, err
	}
	greeting, lists := reply.Message["result"], map[string][]any{}
	if jsonval.Map(greeting, "capabilities") == nil {
		return nil, fmt.Errorf("%s gave no capabilities", c.Greeting().Method)
	}
	for _, list := range spec.Lists() {
		if jsonval.Get(greeting, "capabilities", list.Capability) == nil {
			continue
		}
		lists[list.Member], err = wholeList(ctx, c, list)
		if err != nil {
			return nil, err
		}
	}
	return New(rev, greeting, lists)
}

func wholeList(ctx context.Context, c *client.Client, list spec.List) ([]any, error) {
	earlier, _ := c.Conn().Log().Since(0)
	items, last, err := c.List(ctx, list)
	// One capability covers resources and templates, and many servers have no templates.
	if err == nil && list.Member == "resourceTemplates" && len(items) == 0 && last.Message.Code() == spec.CodeMethodNotFound {
		return nil, nil
	}
	if err := replyFailure(list.Method, last, err); err != nil {
		return nil, err
	}
	// The client forgives a malformed page, which here would lose items unseen.
	pages := []wire.Message{last.Message}
	events, _ := c.Conn().Log().Since(0)
	for _, e := range events[len(earlier):] {
		for _, m := range e.Messages() {
			if e.Kind != wire.Sent && jsonval.Get(m["result"], "nextCursor") != nil {
				pages = append(pages, m)
			}
		}
	}
	for _, page := range pages {
		result := page["result"]
		cursor := jsonval.Get(result, "nextCursor")
		if _, isText := cursor.(string); jsonval.Array(result, list.Member) == nil || cursor != nil && !isText {
			return nil, fmt.Errorf("%s gave a malformed page: %s", list.Method, jsonval.Show(result))
		}
	}
	return items, nil
}

func replyFailure(method string, reply *client.Reply, err error) error {
	if err != nil {
		return fmt.Errorf("%s failed: %w", method, err)
	}
	if reply.Message.Failed() {
		return fmt.Errorf("%s failed: %s", method, jsonval.Show(reply.Message["error"]))
	}
	return nil
}
