package script

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxGuardedTools is how many of the allowed tools are called in search of one that wants credentials.
const maxGuardedTools = 16

const errUnguarded = skip("the server does not ask for credentials")

// guard is what a scenario has found out about where the server wants credentials.
type guard struct {
	isKnown bool
	index   int // of the first attempt that is refused without any
	sent    int // how many attempts there have been, for their ids
}

// attempt is a request that a client makes on its way to using a server.
type attempt struct {
	name   string // as a message calls it
	method string
	params jsonval.Object
}

func challengeCommand() *command {
	return &command{
		name:   "challenge",
		params: []param{optional("-token", program), optional("-headers", program), optional("-url", program), optional("-all", toggle)},
		doc: "Without the user's headers and token, make the first request that the server refuses with 401 or 403. That is the greeting, `tools/list`, or a call of an unknown tool or of one of the first 16 that `--call` allows. " +
			"`.` becomes what `http` gives, with the `request` and its `name`. The scenario is skipped if the server refuses none of them. " +
			"<br>`-token` sends that bearer token, and the user's other headers. `-headers` and `-url` are as for `http`. " +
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
	all := s.attempts()
	if !s.guard.isKnown {
		if err := s.findGuard(all); err != nil {
			return err
		}
		if len(in.values) == 0 {
			return nil // the search has ended on that very request
		}
	}
	if !in.has("-all") {
		all = slices.CompactFunc([]attempt{all[0], all[s.guard.index]}, func(a, b attempt) bool { return a.name == b.name })
	}
	_, err = s.climb(changes, all)
	return err
}

func (s *state) findGuard(all []attempt) error {
	if s.env.Facts.Unguarded.Load() {
		return errUnguarded
	}
	index, err := s.climb(s.anonymous(), all)
	if err != nil {
		return err
	}
	if index < 0 {
		s.env.Facts.Unguarded.Store(true)
		return errUnguarded
	}
	s.guard.isKnown = true
	s.guard.index = index
	return nil
}

func (s *state) attempts() []attempt {
	facts := s.env.Facts
	if facts.Transport == spec.SSE {
		return []attempt{{name: "the GET of the event stream"}}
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

// climb makes the attempts in a session of their own, and returns the index of the first that is refused, or -1.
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
		maps.Copy(outcome, jsonval.Object{"request": request, "name": a.name, "called": called})
		s.setResult(outcome)
		if r.Status != nil && (r.Status.Code == http.StatusUnauthorized || r.Status.Code == http.StatusForbidden) {
			return i, nil
		}
		if i > 0 || len(attempts) == 1 {
			continue
		}
		if r.Status == nil || r.Status.Code >= http.StatusMultipleChoices {
			return -1, nil // nothing can follow a greeting that has failed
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

// attemptChanges returns the URL and the headers in which the attempts differ from the user's own requests.
func (s *state) attemptChanges(in invocation) (wire.Frame, error) {
	changes := s.anonymous()
	if in.has("-token") {
		token, err := s.eval(in.get("-token"))
		if err != nil {
			return changes, err
		}
		changes.Header = http.Header{"Authorization": {"Bearer " + jsonval.String(token)}}
	}
	err := s.readdress(in, &changes)
	return changes, err
}

func (s *state) anonymous() wire.Frame {
	header := http.Header{"Authorization": nil}
	for name := range s.session.Identity.Header {
		header[name] = nil
	}
	return wire.Frame{Header: header}
}
