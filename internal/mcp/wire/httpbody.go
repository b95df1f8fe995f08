package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// The media types of MCP over HTTP.
const (
	MediaJSON   = "application/json"
	MediaStream = "text/event-stream"
)

// MediaType returns the Content-Type in h, in lower case and without parameters.
func MediaType(h http.Header) string {
	media, _, _ := strings.Cut(h.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(media))
}

// readBody goes by what the body looks like as well as by its label, so that a
// wrong label is one finding and not the end of the conversation.
func (c *HTTP) readBody(x *exchange, resp *http.Response) error {
	body := bufio.NewReader(resp.Body)
	_, _ = body.Peek(1) // an error comes again with the next read
	head, _ := body.Peek(body.Buffered())
	labelled := MediaType(resp.Header) == MediaStream
	if labelled && !bytes.HasPrefix(head, []byte("{")) || looksLikeStream(head) {
		return c.readStream(x, body)
	}
	held := &heldReader{source: io.LimitReader(body, maxFrame+1), log: &c.log}
	data, err := io.ReadAll(held)
	c.log.reserve(-held.size)
	switch {
	case len(data) > maxFrame:
		c.log.frameTooLarge()
	case len(data) == 0:
	case err == nil && holdsMessage(data, resp.StatusCode):
		c.log.Add(&Event{Kind: Received, Exchange: x.seq, Data: data})
	default:
		c.log.Add(&Event{Kind: Body, Exchange: x.seq, Data: data})
	}
	return err
}

// heldReader reserves memory for what it reads, since many bodies may grow at once.
type heldReader struct {
	source io.Reader
	log    *Transcript
	size   int
}

func (r *heldReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	needed := 2 * n // the pieces, and then the whole
	r.size += needed
	if !r.log.reserve(needed) {
		return n, io.ErrShortBuffer
	}
	return n, err
}

func looksLikeStream(head []byte) bool {
	return slices.ContainsFunc([]string{"event:", "data:", "id:"}, func(field string) bool {
		return bytes.HasPrefix(head, []byte(field))
	})
}

func holdsMessage(data []byte, status int) bool {
	// An error page may quote the request, so there the word proves nothing.
	if status < 300 && bytes.Contains(data, []byte(`"jsonrpc"`)) {
		return true
	}
	if jsonval.DecodedSize(data) > maxMemory {
		return true // too large to look into, which the transcript will say
	}
	value, _ := jsonval.Decode(data)
	return slices.ContainsFunc((&Event{Value: value}).Messages(), Message.IsRPC)
}

func (c *HTTP) readStream(x *exchange, body io.Reader) error {
	buf, held := make([]byte, 16<<10), 0
	defer func() { c.log.reserve(-held) }()
	for {
		n, err := body.Read(buf)
		x.mu.Lock()
		x.parser.feed(buf[:n], func(data []byte, event StreamEvent) {
			kind := Received
			if len(bytes.TrimSpace(data)) == 0 || event.Name != "" && event.Name != "message" {
				kind = Body
			}
			c.log.Add(&Event{Kind: kind, Exchange: x.seq, Data: data, SSE: &event})
		})
		size, grown := x.parser.size(), x.parser.memory()-held
		x.mu.Unlock()
		if size > maxFrame {
			c.log.frameTooLarge()
		}
		held += grown
		if !c.log.reserve(grown) || errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
