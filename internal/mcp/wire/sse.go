package wire

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// clockStep is the shortest time between two looks at a clock that may be standing still.
const clockStep = 10 * time.Millisecond

// OpenSSE turns c into an HTTP+SSE connection: it opens the event stream and
// waits until that names the address for posting messages.
func (c *HTTP) OpenSSE(ctx context.Context, timeout time.Duration) error {
	deadline := c.log.Now().Add(timeout)
	c.mu.Lock()
	seq := c.send(Frame{Verb: http.MethodGet, Header: http.Header{"Accept": {MediaStream}}}).Seq
	c.stream = seq
	c.mu.Unlock()
	for {
		events, more := c.log.Since(seq)
		for _, e := range events {
			switch {
			case e.Kind == Status && e.Code == http.StatusUnauthorized:
				return &Refused{e}
			case e.Kind == Status && e.Code != http.StatusOK:
				return fmt.Errorf("GET gave HTTP %d", e.Code)
			case e.Err != nil:
				return e.Err
			case e.Kind == Closed:
				return errors.New("GET gave no endpoint event")
			case e.SSE != nil && e.SSE.Name == "endpoint":
				endpoint, err := c.resolve(strings.TrimSpace(string(e.Data)))
				if err != nil {
					return fmt.Errorf("the endpoint event cannot be used: %w", err)
				}
				c.mu.Lock()
				defer c.mu.Unlock()
				c.endpoint = endpoint
				return nil
			}
			seq = e.Seq
		}
		left := deadline.Sub(c.log.Now())
		if left <= 0 || ctx.Err() != nil {
			return errors.New("GET gave no endpoint event in time")
		}
		select {
		case <-more:
		case <-ctx.Done():
		case <-time.After(max(left, clockStep)):
		}
	}
}
