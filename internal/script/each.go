package script

import (
	"errors"
	"slices"

	"github.com/mcpconform/mcpconform/internal/mcp/client"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxBurst bounds the requests that request -each has open at once.
const maxBurst = 16

func (s *state) requestEach(in invocation) error {
	all, err := s.evalAll(in.get("JQ"))
	if err != nil {
		return err
	}
	size := maxBurst
	if in.has("-slow") {
		size = 1
	}
	responses, bare := []any{}, []any{}
	for burst := range slices.Chunk(all, size) {
		calls := make([]*client.Call, len(burst))
		for i, params := range burst {
			calls[i] = s.session.Client.Start(client.Request{Method: in.get("METHOD"), Params: params})
		}
		for _, call := range calls {
			response, err := s.awaitOne(call, in)
			if err != nil {
				return err
			}
			responses = append(responses, client.With(response, "params", call.Params))
			bare = append(bare, client.With(bareResponse(response), "params", call.Params))
		}
	}
	s.dot, s.bare = responses, bare
	if len(all) != 1 {
		s.sent, s.received = nil, nil
	}
	return nil
}

func (s *state) callEach(in invocation) error {
	all, err := s.evalAll(in.get("JQ"))
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return failf("jq %s has no output, so nothing would be called", in.get("JQ"))
	}
	meta, err := s.evalArg(in, "-meta")
	if err != nil {
		return err
	}
	var results, bare []any
	for _, args := range all {
		p, err := s.sendCall(in.get("TOOL"), args, meta)
		if err != nil {
			return err
		}
		if err := s.finishCall(p, in); err != nil {
			return err
		}
		results, bare = append(results, s.dot), append(bare, s.bare)
	}
	s.dot, s.bare = results, bare
	if len(all) > 1 {
		s.sent, s.received = nil, nil
	}
	return nil
}

// awaitOne waits for a response. The specification sets no deadline, so under
// -slow, silence from a server that still answers other requests is no fault of its own.
func (s *state) awaitOne(call *client.Call, in invocation) (jsonval.Object, error) {
	c := s.session.Client
	reply, err := c.Peek(s.ctx, call, in.timeout(s.env.Timeout))
	if nr, ok := errors.AsType[*client.NoReply](err); ok && nr.TimedOut && in.has("-slow") && len(c.Conn().Unfinished(call.Sent.Seq)) == 0 {
		if err := c.Cancel(s.ctx, call); err != nil {
			return nil, err
		}
		s.sent, s.received = call.Sent, nil
		// A server that works on one request at a time needs as long again as it needs.
		_, err := c.Await(s.ctx, c.Start(client.Request{Method: s.env.Facts.Revision.Probe()}), s.session.Server.StartTimeout())
		return jsonval.Object{"timedOut": true}, err
	}
	if err != nil {
		return nil, c.Abandon(call, err)
	}
	s.noteReply(reply)
	return reply.Message, nil
}
