package script

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// maxGuardedTools is how many of the allowed tools are called in search of one that wants credentials.
const maxGuardedTools = 16

const (
	errUnguarded = skip("the server does not ask for credentials")
	errUnneeded  = skip("the server serves all that the runner may do without credentials; if only some tools want them, allow one with --call")
)

// guard is what a scenario has found out about where the server wants credentials.
type guard struct {
	path    []attempt // the first attempt, and the one that is refused if that is another; nil until it is known
	removed []string  // the headers without which it is refused
	sent    int       // how many attempts there have been, for their ids
}

// attempt is a request that a client makes on its way to using a server.
type attempt struct {
	name   string // as a message calls it
	method string
	params jsonval.Object
}

var streamAttempt = attempt{name: "the GET of the event stream"}

func challengeCommand() *command {
	return &command{
		name:   "challenge",
		params: []param{optional("-token", program), optional("-headers", program), optional("-url", program), optional("-all", toggle)},
		doc: "Without the user's credentials, make the first request that the server refuses. That is the greeting, `tools/list`, or a call of an unknown tool or of one of the first 16 that `--call` allows. " +
			"`.` becomes what `http` gives, with the `request`, its `name`, and `anonymous`, which as `-headers` removes those credentials. The scenario is skipped if the server refuses none of them. " +
			"<br>`-token` sends that bearer token, and the user's other headers. `-headers` and `-url` are as for `http`, but a query is added to that of the server's URL. " +
			"<br>`-all` goes on through all those requests until one is refused. `called` then names the tools that gave a result.",
		run: (*state).challenge,
	}
}

func (s *state) challenge(in invocation) error {
	if s.env.Facts.Transport == spec.Stdio {
		return errNeedsHTTP
	}
	// The arguments are read first, since each attempt changes the result that they may refer to.
	changes, err := s.attemptChanges(in)
	if err != nil {
		return err
	}
	if s.guard.path == nil {
		if err := s.findGuard(); err != nil {
			return err
		}
		if len(in.values) == 0 {
			return nil // the search has ended on that very request
		}
	}
	if !in.has("-token") {
		header := without(s.guard.removed)
		maps.Copy(header, changes.Header)
		changes.Header = header
	}
	attempts := s.guard.path
	if in.has("-all") {
		attempts = s.attempts()
	}
	_, err = s.climb(changes, attempts)
	return err
}

func (s *state) findGuard() error {
	facts := s.env.Facts
	unguarded := errUnguarded
	if s.hasCredentials() {
		unguarded = errUnneeded
	}
	if facts.Unguarded.Load() {
		return unguarded
	}
	searches := [][]attempt{s.attempts()}
	if facts.Locked { // its transport is not known
		searches = append(searches, []attempt{streamAttempt})
	}
	for i, removed := range s.credentialHeaders() {
		// If a greeting fails for want of nothing but the credentials, that is the server's way to refuse.
		anyStatus := i == 0 && s.hasCredentials() && !facts.Locked
		for _, attempts := range searches {
			s.guard.removed = removed
			index, err := s.climb(wire.Frame{Header: without(removed)}, attempts)
			if err != nil {
				return err
			}
			status, _ := jsonval.Int(s.dot, "status")
			if index < 0 || !anyStatus && !isDenial(int(status)) {
				continue
			}
			s.guard.path = attempts[:1:1]
			if index > 0 {
				s.guard.path = append(s.guard.path, attempts[index])
			}
			return nil
		}
	}
	facts.Unguarded.Store(true)
	return unguarded
}

func isDenial(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

func (s *state) hasCredentials() bool {
	return s.env.Facts.Bearer || slices.ContainsFunc(s.env.Facts.Headers, secret.Named)
}

// credentialHeaders returns the sets of headers to leave out, in turn. The first has only the
// likely credentials, since the others may be what takes a request past a gateway, or to a tenant.
func (s *state) credentialHeaders() [][]string {
	identity := s.session.Identity
	all, likely := []string{"Authorization"}, []string{"Authorization"}
	for name := range identity.Header {
		if name == "Authorization" {
			continue
		}
		all = append(all, name)
		if secret.Named(name) && !identity.HasCredentials() {
			likely = append(likely, name)
		}
	}
	if len(likely) == len(all) || !s.hasCredentials() {
		return [][]string{all}
	}
	return [][]string{likely, all}
}

// without returns the changes that remove headers from a request.
func without(names []string) http.Header {
	header := http.Header{}
	for _, name := range names {
		header[name] = nil
	}
	return header
}

func (s *state) attempts() []attempt {
	facts := s.env.Facts
	if facts.Transport == spec.SSE {
		return []attempt{streamAttempt}
	}
	greeting := s.session.Client.Greeting()
	all := []attempt{{greeting.Method, greeting.Method, jsonval.Map(greeting.Params)}}
	if facts.Capabilities["tools"] == nil {
		return all
	}
	all = append(all, attempt{"tools/list", "tools/list", nil})
	call := func(name string, arguments any) attempt {
		return attempt{"a call of " + name, "tools/call", jsonval.Object{"name": name, "arguments": arguments}}
	}
	all = append(all, call("mcpconform_unknown_tool", jsonval.Object{}))
	for _, allowed := range facts.Allowed[:min(len(facts.Allowed), maxGuardedTools)] {
		all = append(all, call(jsonval.String(allowed.Tool, "name"), allowed.Valid))
	}
	return all
}

// climb makes the attempts in a session of their own, and returns the index of the first that is
// denied, or of a greeting that has failed in any way. Otherwise it returns -1.
func (s *state) climb(changes wire.Frame, attempts []attempt) (int, error) {
	session := ""
	called := []any{}
	for i, a := range attempts {
		s.guard.sent++
		request := s.attemptMessage(a, fmt.Sprint("challenge-", s.guard.sent))
		r, err := s.sendAttempt(changes, request, i == 0, session)
		if client.TimedOut(err) && a.method == "tools/call" && i < len(attempts)-1 {
			continue // a refusal would not have taken so long
		}
		if silence, ok := errors.AsType[*client.NoReply](err); ok {
			return 0, skip(fmt.Sprintf("%s got no answer: %s", a.name, silence.Reason))
		}
		if err != nil {
			return 0, err
		}
		if result := r.Message()["result"]; a.method == "tools/call" && result != nil && jsonval.Get(result, "isError") != true {
			called = append(called, a.params["name"])
		}
		outcome := responseValue(r)
		maps.Copy(outcome, jsonval.Object{"request": request, "name": a.name, "called": called, "anonymous": nulls(s.guard.removed)})
		s.setResult(outcome)
		if r.Status != nil && isDenial(r.Status.Code) {
			return i, nil
		}
		if i > 0 {
			continue
		}
		if r.Status == nil || r.Status.Code >= http.StatusMultipleChoices {
			return 0, nil // nothing can follow a greeting that has failed
		}
		if len(attempts) == 1 {
			break
		}
		session = r.Status.Header.Get(spec.HeaderSession)
		if !s.env.Facts.Revision.Modern() {
			_, _ = s.sendAttempt(changes, jsonval.Object{"jsonrpc": "2.0", "method": "notifications/initialized"}, false, session) // the next attempt shows any trouble
		}
	}
	return -1, nil
}

// attemptMessage returns nil for the GET of HTTP+SSE.
func (s *state) attemptMessage(a attempt, id string) jsonval.Object {
	if a.method == "" {
		return nil
	}
	params := client.With(a.params, "_meta", s.session.Client.Meta())
	if !s.env.Facts.Revision.Modern() {
		delete(params, "_meta")
	}
	return jsonval.Object{"jsonrpc": "2.0", "id": id, "method": a.method, "params": params}
}

func (s *state) sendAttempt(changes wire.Frame, message jsonval.Object, greets bool, session string) (*client.Response, error) {
	f := wire.Frame{Verb: http.MethodGet}
	if message != nil {
		f = wire.Frame{Verb: http.MethodPost, Data: jsonval.Encode(message)}
	}
	f.Header = s.session.Client.Header(f.Verb, message)
	if rev := s.env.Facts.Revision; !rev.Modern() {
		f.Header.Del(spec.HeaderSession)
		f.Header.Del(spec.HeaderVersion)
		if session != "" {
			f.Header.Set(spec.HeaderSession, session)
		}
		if !greets && rev >= spec.V20250618 {
			f.Header.Set(spec.HeaderVersion, string(rev))
		}
	}
	f.URL = changes.URL
	maps.Copy(f.Header, changes.Header)
	return s.fetch(f)
}

// attemptChanges returns the URL and the headers that the arguments ask for.
func (s *state) attemptChanges(in invocation) (wire.Frame, error) {
	changes := wire.Frame{Header: http.Header{}}
	if in.has("-token") {
		token, err := s.eval(in.get("-token"))
		if err != nil {
			return changes, err
		}
		changes.Header.Set("Authorization", "Bearer "+jsonval.String(token))
	}
	err := s.readdress(in, &changes)
	if own := s.session.Server.Site().URL.RawQuery; own != "" && strings.HasPrefix(changes.URL, "?") {
		changes.URL += "&" + own
	}
	return changes, err
}
