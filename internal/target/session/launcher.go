package session

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/judge"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/profile"
)

// Launcher starts the server and opens sessions with it, as often as one command
// needs. It remembers how the server behaves, so that a slow or stubborn one does
// not cost the same wait every time. Its methods are safe for concurrent use.
type Launcher struct {
	Target  *target.Target
	Profile *profile.Profile // confines each server that is started; may be nil
	Rules   *spec.Catalogue
	Timeout time.Duration // for a reply
	Pace    client.Pace
	Calls   Calls // those of all its sessions, as far as they have been reviewed

	Alias string // the server's name in a client's file, or ""

	// HoldsSecret reports whether a text holds a credential that the user gave. It may be nil.
	HoldsSecret func(text string) bool

	scratch   string
	schemas   judge.Schemas
	shutdowns target.ShutdownHistory
	unwatch   func() bool
}

// NewLauncher returns a launcher with a scratch folder, which Close removes.
func NewLauncher(ctx context.Context, t *target.Target, p *profile.Profile, rules *spec.Catalogue, timeout time.Duration) (*Launcher, error) {
	scratch, err := newScratch()
	if err != nil {
		return nil, err
	}
	l := &Launcher{Target: t, Profile: p, Rules: rules, Timeout: timeout, scratch: scratch}
	l.unwatch = context.AfterFunc(ctx, l.schemas.Stop)
	return l, nil
}

// Close removes the scratch folder. Every server must have been stopped.
func (l *Launcher) Close() {
	l.unwatch()
	RemoveDir(l.scratch)
}

// Start starts the server, confined by the profile to a work folder and a data
// folder. The variables in env win over all others.
func (l *Launcher) Start(ctx context.Context, work, data string, env ...string) (*target.Server, error) {
	confined, err := l.Profile.Confine(ctx, *l.Target, profile.Folders{Work: work, Data: data, Scratch: l.scratch})
	if err != nil {
		return nil, err
	}
	confined.Env = slices.Concat(confined.Env, env)
	confined.Shutdowns = &l.shutdowns
	return confined.Start(ctx)
}

// StartInScratch starts the server for work that needs no folder of its own.
func (l *Launcher) StartInScratch(ctx context.Context) (*target.Server, error) {
	folders := l.ScratchFolders()
	return l.Start(ctx, folders.Work, folders.Data)
}

// ScratchFolders returns the folders of a server that belongs to no scenario.
func (l *Launcher) ScratchFolders() profile.Folders {
	return profile.Folders{Work: l.scratch, Data: filepath.Join(l.scratch, "data"), Scratch: l.scratch}
}

// NewFacts returns what is known of the server before it has said anything.
func (l *Launcher) NewFacts(rev spec.Revision, over spec.Transport) *Facts {
	f := &Facts{Revision: rev, Transport: over, Lists: map[string][]any{}, Unguarded: new(atomic.Bool)}
	for _, name := range slices.Sorted(maps.Keys(l.Target.Identities)) {
		if name != "" {
			f.Identities = append(f.Identities, name)
		}
	}
	if own := l.Target.Identities[""]; own != nil {
		f.Headers = slices.Sorted(maps.Keys(own.Header))
		f.Origin = own.Header.Get("Origin")
		f.Bearer = own.HasCredentials()
	}
	if u := l.Target.URL; u != nil {
		f.URL = u.Scheme + "://" + u.Host + u.EscapedPath()
		f.Local = auth.IsLoopback(u) && !l.Target.IsProxied()
	}
	return f
}

// Waits shortens the waits of one session. A zero field keeps the launcher's own.
type Waits struct {
	Reply time.Duration
	List  time.Duration // for all the pages of one list
}

// StreamError says that the event stream of an HTTP+SSE server could not be opened.
type StreamError struct{ Err error }

func (e *StreamError) Error() string { return "cannot open the HTTP+SSE stream: " + e.Err.Error() }
func (e *StreamError) Unwrap() error { return e.Err }

// Open begins a conversation, in which nothing has been said yet, in the revision
// and over the transport of facts.
func (l *Launcher) Open(ctx context.Context, server *target.Server, facts *Facts, waits Waits) (*Session, error) {
	return l.OpenAs(ctx, server, server.Identity(""), facts, waits)
}

// OpenAs is Open for any identity.
func (l *Launcher) OpenAs(ctx context.Context, server *target.Server, identity *auth.Identity, facts *Facts, waits Waits) (*Session, error) {
	// Without a token there is no conversation to judge.
	if identity != nil {
		if _, err := identity.Authorization(ctx); err != nil {
			return nil, err
		}
	}
	opts := client.Options{
		Revision: facts.Revision,
		Timeout:  cmp.Or(waits.Reply, l.Timeout),
		ListTime: cmp.Or(waits.List, client.ListTime(l.Timeout)),
		Tools:    facts.Tools,
		Unending: facts.Unending,
		Pace:     &l.Pace,
	}
	conn, err := server.Dial(ctx, facts.Transport, identity, opts.Timeout)
	if err != nil {
		return nil, &StreamError{err} // no other transport says anything when it is dialled
	}
	known := judge.Known{Name: facts.Name, Alias: l.Alias, Capabilities: facts.Capabilities, Tools: facts.Tools, Schemas: &l.schemas, HoldsSecret: l.HoldsSecret}
	return &Session{Client: client.New(conn, opts), Identity: identity, Server: server, Facts: facts, calls: &l.Calls, Judge: judge.New(l.Rules, facts.Revision, facts.Transport, known)}, nil
}

// Connect starts a server for one conversation alone, and opens that. Session.End ends both.
func (l *Launcher) Connect(ctx context.Context, facts *Facts, work string, env ...string) (*Session, error) {
	server, err := l.Start(ctx, work, DataDir(work), env...)
	if err != nil {
		return nil, err
	}
	s, err := l.Open(ctx, server, facts, Waits{})
	if err != nil {
		server.Stop()
	}
	return s, err
}
