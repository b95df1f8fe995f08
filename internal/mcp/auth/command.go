package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// Limits on one run of a token command.
const (
	commandTimeout = time.Minute
	maxOutput      = 64 << 10
)

// command is the source that runs a line of the user's shell.
type command struct {
	line, dir string
	secrets   *secret.Set
}

// head keeps the beginning of an output.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxOutput+1-len(*h))]...)
	return len(p), nil
}

func (c *command) obtain(ctx context.Context, _ string) (token, error) {
	output, err := c.run(ctx)
	if err != nil {
		return token{}, fmt.Errorf("the token command %w", err)
	}
	t := readToken(output)
	c.secrets.Add(t.Value)
	if t.Value == "" || len(output) > maxOutput || strings.ContainsAny(t.Value, " \t") || !httpguts.ValidHeaderFieldValue(t.Value) {
		return token{}, errors.New(`the token command must print one token, or JSON with "access_token", and nothing else`)
	}
	return t, nil
}

func (c *command) run(ctx context.Context) (string, error) {
	cmd, err := proc.Shell(c.line)
	if err != nil {
		return "", fmt.Errorf("cannot be started: %w", err)
	}
	var stdout, stderr head
	cmd.Dir = c.dir
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // for a child that keeps the streams open
	group, err := proc.Start(cmd)
	if err != nil {
		return "", fmt.Errorf("cannot be started: %w", err)
	}
	select {
	case <-group.Done():
		group.Release() // it may have left an agent running on purpose
	case <-ctx.Done():
		group.Stop(0)
		return "", fmt.Errorf("was stopped: %w", ctx.Err())
	case <-time.After(commandTimeout):
		group.Stop(0)
		return "", fmt.Errorf("did not finish within %v", commandTimeout)
	}
	if !group.State().Success() {
		return "", fmt.Errorf("failed (%v): %s", group.State(), jsonval.Clip(secret.RedactShapes(strings.TrimSpace(string(stderr))), maxReason))
	}
	return string(stdout), nil
}

// readToken reads a bare token, one after "Bearer", or the JSON of a token endpoint.
func readToken(output string) token {
	output = strings.TrimSpace(strings.TrimPrefix(output, "\ufeff"))
	decoded, _ := jsonval.Decode([]byte(output)) // a bare token is no JSON
	if reply := jsonval.Map(decoded); reply != nil {
		var expires time.Time
		if seconds, ok := jsonval.Int(reply, "expires_in"); ok {
			expires = time.Now().Add(time.Duration(seconds) * time.Second)
		}
		return newToken(jsonval.String(reply, "access_token"), expires)
	}
	return newToken(cmp.Or(jsonval.String(decoded), bearer(output), output), time.Time{})
}
