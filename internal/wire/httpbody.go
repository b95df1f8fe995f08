package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/jsonval"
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
	body := bufio.NewReaderSize(resp.Body, 64<<10)
	_, _ = body.Peek(1) // an error comes again with the next read
	head, _ := body.Peek(body.Buffered())
	labelled := MediaType(resp.Header) == MediaStream
	if labelled && !bytes.HasPrefix(head, []byte("{")) || looksLikeStream(head) {
		return c.readStream(x, body)
	}
	data, err := io.ReadAll(io.LimitReader(body, MaxFrame+1))
	switch {
	case len(data) > MaxFrame:
		c.log.frameTooLarge()
	case len(data) == 0:
	case err == nil && holdsMessage(data, resp.StatusCode):
		c.log.Add(&Event{Kind: Received, Exchange: x.seq, Data: data})
	default:
		c.log.Add(&Event{Kind: Body, Exchange: x.seq, Data: data})
	}
	return err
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
	value, _ := jsonval.Decode(data)
	return slices.ContainsFunc((&Event{Value: value}).Messages(), Message.IsRPC)
}

func (c *HTTP) readStream(x *exchange, body io.Reader) error {
	buf := make([]byte, 64<<10)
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
		size := x.parser.size()
		x.mu.Unlock()
		if size > MaxFrame {
			c.log.frameTooLarge()
		}
		if end := c.log.End(); errors.Is(err, io.EOF) || end != nil && end.Kind == Overflow {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
