package suite

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/lock"
	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Catalogue reads all that a server offers, or fails. Given an earlier catalogue,
// it keeps to that one's revision while the server speaks it, and hides the same values in both.
func Catalogue(ctx context.Context, cfg Config, locked *lock.Catalogue) (*lock.Catalogue, error) {
	if cfg.Revision == allRevisions {
		return nil, errors.New("a lock holds one revision; use a file for each")
	}
	p, err := newPlan(embed.FS{}, cfg)
	if err != nil {
		return nil, err
	}
	if locked != nil && cfg.Revision == "" {
		p.cfg.Revision = string(locked.Revision)
	}
	live, err := p.readCatalogue(ctx)
	if errors.Is(err, errUnspoken) && cfg.Revision == "" {
		p.cfg.Revision = ""
		live, err = p.readCatalogue(ctx)
	}
	if err != nil {
		return nil, err
	}
	redact := redactor(p.secrets)
	if live.Hide(redact); locked != nil {
		locked.Hide(redact)
		live.HideLike(locked)
	}
	return live, nil
}

// redactor also hides the current folder, which differs from one checkout to the next.
func redactor(secrets *secret.Set) func(string) string {
	dir, err := os.Getwd()
	if parent := filepath.Dir(dir); err != nil || parent == filepath.Dir(parent) {
		return secrets.Redact // a name such as /app could be part of anything
	}
	return func(text string) string { return secrets.Redact(golden.ReplacePath(text, dir, secret.Hidden)) }
}

func (p *Plan) readCatalogue(ctx context.Context) (found *lock.Catalogue, err error) {
	_, err = p.visit(ctx, func(r *run, ctx context.Context, lanes []*script.Facts) error {
		if len(lanes) == 0 {
			return errors.New("no conversation could be opened; conformance run shows why")
		}
		server, err := r.startServer(ctx, r.scratch, filepath.Join(r.scratch, "data"))
		if err != nil {
			return err
		}
		defer server.Stop()
		facts := lanes[len(lanes)-1] // of two eras the older, which every transport has
		s, err := r.open(ctx, server, facts.Revision, facts.Transport, judge.Known{})
		if err != nil {
			return err
		}
		defer s.Client.Close(ctx)
		if found, err = r.askCatalogue(ctx, s.Client, facts.Revision); err != nil && s.Died() {
			return target.WithStderr(err, server.Stderr())
		}
		return err
	})
	return found, err
}

func (r *run) askCatalogue(ctx context.Context, c *client.Client, rev spec.Revision) (*lock.Catalogue, error) {
	reply, err := c.Open(ctx, r.cfg.StartTimeout)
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
		if lists[list.Member], err = wholeList(ctx, c, list); err != nil {
			return nil, err
		}
	}
	return lock.New(rev, greeting, lists)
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
