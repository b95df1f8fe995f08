package judge

import (
	"net/http"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
)

// checkScopeChallenge looks at a response that says that a token is too narrow, whichever request has met it.
func (j *Judge) checkScopeChallenge(ev evidence) {
	challenge := auth.ReadChallenge(ev.received.Header)
	switch {
	case !challenge.WantsMoreScope():
	case ev.received.Code != http.StatusForbidden:
		j.report("auth.forbidden", ev, "a refusal that says insufficient_scope has the status %d; want 403", ev.received.Code)
	case challenge["scope"] == "":
		j.report("auth.scope-challenge", ev, "a refusal says insufficient_scope, but not which scope is needed")
	case challenge["resource_metadata"] == "":
		j.report("auth.scope-challenge", ev, "a refusal says insufficient_scope, but has no resource_metadata")
	}
}
