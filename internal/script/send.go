package script

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const noResponse = "the HTTP request got no complete response"

func sendCommand() *command {
	return &command{
		name: "send", params: []param{optional("-any", toggle), optional("-raw", toggle), optional("-split", count), arg("FRAME", loose)},
		doc: "Send a hand-made frame. FRAME is jq: a string goes out as it is, and anything else as JSON. With `-raw` it is the text itself. " +
			"`rpc(ID; METHOD; PARAMS)` makes a request that is valid in the revision, and `greeting` the one that opens a conversation. " +
			"With `-any`, an HTTP server may refuse it by dropping the connection, which leaves `$http` null.",
		lint: lintFrame,
		run: func(s *state, in invocation) error {
			f, err := s.frame(in, http.MethodPost)
			if err != nil {
				return err
			}
			if s.env.Facts.Transport == spec.Stdio {
				s.sent, s.received, s.vars["http"] = s.session.Client.SendRaw(f), nil, nil
				s.inbox.expect(s.sent)
				return nil
			}
			_, err = s.fetch(f)
			if nr, ok := errors.AsType[*client.NoReply](err); ok && !nr.TimedOut && in.has("-any") {
				return nil
			}
			return blame(err, noResponse)
		},
	}
}

func lintFrame(l *linter, in invocation) error {
	if in.has("-raw") || !in.has("FRAME") {
		return nil
	}
	if err := l.program(in.word("FRAME")); err != nil {
		return fmt.Errorf("%w; add -raw to send the text as it is", err)
	}
	return nil
}

// frame builds a frame with the headers that a conforming client would give it.
func (s *state) frame(in invocation, verb string) (wire.Frame, error) {
	f := wire.Frame{Verb: verb}
	f.Split, _ = strconv.Atoi(in.get("-split")) // absent, or checked by the lint
	var value any = in.get("FRAME")
	if in.has("FRAME") && !in.has("-raw") {
		var err error
		value, err = s.eval(in.get("FRAME"))
		if err != nil {
			return f, err
		}
	}
	if text, isText := value.(string); !isText {
		f.Data = jsonval.Encode(value)
	} else if in.has("FRAME") {
		f.Data = []byte(text)
		value, _ = jsonval.Decode(f.Data) // what is not JSON has nothing to mirror
	}
	f.Header = s.session.Client.Header(verb, value)
	return f, nil
}

func (s *state) fetch(f wire.Frame) (*client.Response, error) {
	r, err := s.session.Client.Fetch(s.ctx, f)
	s.inbox.expect(r.Sent)
	s.sent, s.received, s.vars["http"] = r.Sent, r.Status, statusValue(r.Status)
	return r, err
}

func httpCommand() *command {
	return &command{
		name: "http",
		params: []param{
			optional("-headers", program), optional("-url", program), optional("-as", plain), optional("-raw", toggle),
			oneOf("VERB", "GET", "POST", "DELETE", "PUT", "PATCH", "HEAD", "OPTIONS"), optional("FRAME", loose),
		},
		doc: "Make an HTTP request with the conversation's headers, and FRAME as in `send`. `-headers` is an object that replaces headers, or removes them with null; " +
			"`-url` is another address on the same origin, and `-as` another [user](authorization.md#several-users), whose credentials then go into this conversation. `.` becomes `{status, headers, body, json, response, ended}`, where `response` is the JSON-RPC response, if any. " +
			"After a redirect it also has `redirect`, with the `status` and `path` of the first. " +
			"A GET whose headers are held back for 2 s gives a null status. Over stdio the scenario is skipped.",
		negated: "the status must be 400 or more",
		lint:    lintFrame,
		run:     (*state).http,
	}
}

func (s *state) http(in invocation) error {
	if s.env.Facts.Transport == spec.Stdio {
		return errNeedsHTTP
	}
	f, err := s.frame(in, in.get("VERB"))
	if err != nil {
		return err
	}
	if in.has("-as") {
		_, f.As, err = s.identity(in.get("-as"))
		if err != nil {
			return err
		}
	}
	if err := s.readdress(in, &f); err != nil {
		return err
	}
	r, err := s.fetch(f)
	if err != nil {
		return blame(err, noResponse)
	}
	s.setResult(responseValue(r))
	if status, _ := jsonval.Int(s.dot, "status"); in.negated && status < 400 {
		return failf("the status is %s; want 400 or more", jsonval.Show(jsonval.Get(s.dot, "status")))
	}
	return nil
}

// readdress applies -url and -headers.
func (s *state) readdress(in invocation, f *wire.Frame) error {
	address, err := s.evalArg(in, "-url")
	if err != nil {
		return err
	}
	f.URL = jsonval.String(address)
	headers, err := s.evalArg(in, "-headers")
	if err != nil {
		return err
	}
	if _, isObject := headers.(jsonval.Object); !isObject && headers != nil {
		return fmt.Errorf("-headers is %s; want an object", jsonval.Show(headers))
	}
	for name, value := range jsonval.Map(headers) {
		text, isString := value.(string)
		if !httpguts.ValidHeaderFieldName(name) || value != nil && (!isString || !httpguts.ValidHeaderFieldValue(text)) {
			return fmt.Errorf("-headers: %q: %s cannot be sent as a header", name, jsonval.Show(value))
		}
		f.Header.Set(name, text)
		if value == nil {
			f.Header[http.CanonicalHeaderKey(name)] = nil
		} else if strings.HasPrefix(name, "mcp-") { // it keeps its spelling, which Set would change
			f.Header[http.CanonicalHeaderKey(name)] = nil
			f.Header[name] = []string{text}
		}
	}
	return nil
}

func responseValue(r *client.Response) jsonval.Object {
	value := client.With(jsonval.Map(statusValue(r.Status)), "ended", r.Ended)
	if r.Status != nil && r.Status.Redirect() != nil {
		redirect := r.Status.Redirect()
		value["redirect"] = jsonval.Object{"status": redirect.Code, "path": redirect.Path}
	}
	var parts []string
	for _, e := range r.Parts {
		parts = append(parts, string(e.Data))
	}
	if m := r.Message(); m != nil {
		value["response"] = jsonval.Object(m)
	}
	body := strings.Join(parts, "\n")
	value["body"] = body
	value["json"], _ = jsonval.Decode([]byte(body)) // null for any other body
	return value
}
