package client

import (
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// An error without an id is the reply to a request if nothing else can have
// drawn it. Pairing the two spares waiting out the timeout.

const (
	// doubtGrace is how long a proper reply may still take, where something else might have drawn the error.
	doubtGrace = 500 * time.Millisecond
	// maxGuesses bounds how often the transcript is read for one call.
	maxGuesses = 100
)

func lacksID(m wire.Message) bool { return m.IsResponse() && m.Failed() && m["id"] == nil }

// unpaired is what is left of a transcript when every response with an id has been paired.
type unpaired struct {
	frames []*wire.Event // from the client, which may yet draw an error
	errors []*wire.Event // those without an id
	doubt  bool          // a frame that was passed over may still draw one
}

// isNotice reports whether a frame is a proper notification or response, which is owed nothing.
func isNotice(sent *wire.Event) bool {
	return !sent.HandMade && !slices.ContainsFunc(sent.Messages(), wire.Message.IsRequest)
}

func (u *unpaired) note(e *wire.Event) {
	switch {
	case e.Kind == wire.Sent && e.Data != nil:
		u.frames = append(u.frames, e)
	case e.Kind == wire.Abandoned:
		u.frames = slices.DeleteFunc(u.frames, func(sent *wire.Event) bool { return sent.Seq == e.Exchange })
		if e.ByClient || !u.takeError(e.Exchange) {
			u.doubt = true
		}
	case e.Kind == wire.Received:
		for _, m := range e.Messages() {
			if lacksID(m) {
				u.errors = append(u.errors, e)
			} else if m.IsResponse() {
				u.settle(m["id"])
			}
		}
	}
}

// takeError removes the first error after seq, and reports whether there was one.
func (u *unpaired) takeError(seq int) bool {
	i := slices.IndexFunc(u.errors, func(e *wire.Event) bool { return e.Seq > seq })
	if i >= 0 {
		u.errors = slices.Delete(u.errors, i, i+1)
	}
	return i >= 0
}

// settle removes the request with this id. The server has then read all before
// it, of which only the proper requests are still owed a reply.
func (u *unpaired) settle(id any) {
	i := slices.IndexFunc(u.frames, func(sent *wire.Event) bool { return wire.SameID(jsonval.Get(sent.Value, "id"), id) && !isNotice(sent) })
	if i < 0 {
		return
	}
	var owed []*wire.Event
	for _, sent := range u.frames[:i] {
		switch {
		case sent.HandMade:
			u.doubt = !u.takeError(sent.Seq) || u.doubt
		case !isNotice(sent):
			owed = append(owed, sent)
		}
	}
	u.frames = append(owed, u.frames[i+1:]...)
	// What came before every open frame answers none of them.
	u.errors = slices.DeleteFunc(u.errors, func(e *wire.Event) bool { return len(u.frames) == 0 || e.Seq < u.frames[0].Seq })
}

// lostReply returns the error without an id that seems to answer call, or nil.
// Where several requests are open, each must have one, and they are paired in order.
func (c *Client) lostReply(call *Call) (reply *wire.Event, certain bool) {
	var u unpaired
	events, _ := c.conn.Log().Since(0)
	for _, e := range events {
		u.note(e)
	}
	owed := slices.DeleteFunc(slices.Clone(u.frames), isNotice)
	place := slices.Index(owed, call.Sent)
	if place < 0 || len(u.errors) < len(owed) {
		return nil, false
	}
	reply = u.errors[len(u.errors)-len(owed)+place]
	certain = len(u.errors) >= len(u.frames) && !u.doubt
	m := wire.Message(jsonval.Map(reply.Value))
	namesNotice := strings.Contains(jsonval.Key(m["error"]), "notifications/")
	// A tool may take long, and these codes are what a server gives to a frame that it cannot place.
	mayStillRun := call.Method == "tools/call" && slices.Contains([]int64{spec.CodeParse, spec.CodeInvalidRequest, spec.CodeMethodNotFound}, m.Code())
	if reply.Seq < call.Sent.Seq || !lacksID(m) || !certain && (namesNotice || mayStillRun) {
		return nil, false
	}
	return reply, certain
}

// guess looks again for a reply that has lost its id, once the call has read all that there is.
func (c *Client) guess(call *Call) {
	if !call.sawLost || call.guesses == maxGuesses || call.seen < c.conn.Log().Len() {
		return
	}
	call.guesses++
	reply, certain := c.lostReply(call)
	call.lost = reply
	if reply != nil {
		call.lostAt = reply.Time
	}
	if reply != nil && !certain {
		call.lostAt = reply.Time.Add(doubtGrace)
	}
}

// takeLost makes the guess the call's reply. The judge pairs only by id, and
// names the lost one when it sees the request given up.
func (c *Client) takeLost(call *Call) {
	call.reply.Message = jsonval.Map(call.lost.Value)
	call.reply.Received = call.lost
	_ = c.Abandon(call, &NoReply{Reason: "an error without an id came in its place"})
}
