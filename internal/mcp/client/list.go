package client

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on one list.
const (
	maxPages        = 10_000
	maxListTimeouts = 5 // its time, in timeouts for a reply
)

// ErrEndless reports a list whose pages lead back to an earlier one, or go on and on.
var ErrEndless = errors.New("paging never ends")

// List reads every page of a list. It stops at an error response, which is then
// the reply that it returns.
func (c *Client) List(ctx context.Context, list spec.List) (items []any, last *Reply, err error) {
	items = []any{}
	seen := map[[sha256.Size]byte]bool{}
	req := Request{Method: list.Method}
	began, limit := time.Now(), cmp.Or(c.opts.ListTime, ListTime(c.opts.Timeout))
	for range maxPages {
		last, err = c.Do(ctx, req)
		if err != nil || last.Message.Failed() {
			return items, last, err
		}
		result := last.Message["result"]
		cursor, more := jsonval.Get(result, "nextCursor").(string)
		page := jsonval.Array(result, list.Member)
		if !more {
			return append(items, page...), last, nil
		}
		// A cursor may stand for state on the server, so it is a loop only if the page repeats too.
		state := sha256.Sum256(jsonval.Encode([]any{cursor, page}))
		if seen[state] {
			return items, last, fmt.Errorf("%w: %s gave the same page and the cursor %s twice", ErrEndless, list.Method, jsonval.Show(cursor))
		}
		seen[state] = true
		items = append(items, page...)
		req.Params = jsonval.Object{"cursor": cursor}
		if err := c.opts.Unending[list.Method]; err != nil {
			return items, last, err
		}
		if time.Since(began) > limit {
			return items, last, fmt.Errorf("%w; a longer --timeout raises it", wire.Limit("%s still has more pages after %v", list.Method, limit))
		}
	}
	return items, last, fmt.Errorf("%w: %s has more than %d pages", ErrEndless, list.Method, maxPages)
}

// ListTime returns how long all the pages of one list may take.
func ListTime(timeout time.Duration) time.Duration { return maxListTimeouts * timeout }
