package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpconform/mcpconform/internal/jsonval"
	"github.com/mcpconform/mcpconform/internal/spec"
)

// MaxPages bounds the pages of one list.
const MaxPages = 10_000

// ErrCursorLoop reports a list whose pages lead back to an earlier one.
var ErrCursorLoop = errors.New("paging never ends")

// List reads every page of a list. It stops at an error response, which is then
// the reply that it returns.
func (c *Client) List(ctx context.Context, list spec.List) (items []any, last *Reply, err error) {
	items = []any{}
	seen := map[string]bool{}
	req := Request{Method: list.Method}
	for range MaxPages {
		if last, err = c.Do(ctx, req); err != nil || last.Message.Failed() {
			return items, last, err
		}
		result := last.Message["result"]
		cursor, more := jsonval.Get(result, "nextCursor").(string)
		page := jsonval.Array(result, list.Member)
		// A cursor may stand for state on the server, so it is a loop only if the page repeats too.
		state := jsonval.Key([]any{cursor, page})
		if more && seen[state] {
			return items, last, fmt.Errorf("%w: %s gave the same page and the cursor %s twice", ErrCursorLoop, list.Method, jsonval.Show(cursor))
		}
		if items = append(items, page...); !more {
			return items, last, nil
		}
		seen[state], req.Params = true, jsonval.Object{"cursor": cursor}
	}
	return items, last, fmt.Errorf("%w: %s has more than %d pages", ErrCursorLoop, list.Method, MaxPages)
}
