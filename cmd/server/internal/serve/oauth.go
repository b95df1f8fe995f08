package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/cmd/server/internal/oauth"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// AnySubject in OAuth.Subjects admits everyone to whom the issuer gives a token.
const AnySubject = "*"

// OAuth makes the server a resource server. No field may hold a quote or a backslash, apart from Subjects.
type OAuth struct {
	Issuer *oauth.Issuer
	// URL is where clients reach /mcp. Its path ends in /mcp.
	URL *url.URL
	// Scopes must all be in a token.
	Scopes []string
	// Subjects are the users who may come in.
	Subjects []string
}

// resources returns the public addresses of /mcp and /sse. Each has metadata of its own, since a client
// insists that the resource is the address that it was given. A token for one is good for both.
func (o *OAuth) resources() (streamable, sse *url.URL) {
	return o.URL, o.URL.JoinPath("..", "sse")
}

// resourceFor returns the resource to which an endpoint belongs.
func (o *OAuth) resourceFor(path string) *url.URL {
	streamable, sse := o.resources()
	if path == ssePath || path == messagePath {
		return sse
	}
	return streamable
}

// serveMetadata answers at the well-known addresses of RFC 9728, and passes other requests on.
func (o *OAuth) serveMetadata(next http.Handler) http.Handler {
	streamable, sse := o.resources()
	documents := map[string][]byte{
		metadataPath:                   o.metadata(streamable), // where a client looks last
		metadataPath + streamable.Path: o.metadata(streamable),
		metadataPath + sse.Path:        o.metadata(sse),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		document := documents[r.URL.Path]
		switch {
		case !strings.HasPrefix(r.URL.Path, "/.well-known/"):
			next.ServeHTTP(w, r)
		case document == nil:
			// Clients try several addresses, and a 401 would end their search.
			http.NotFound(w, r)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "the metadata can only be read", http.StatusMethodNotAllowed)
		default:
			writeJSON(w, outgoing{data: document, status: http.StatusOK})
		}
	})
}

func (o *OAuth) metadata(resource *url.URL) []byte {
	data, _ := json.Marshal(struct { // strings cannot fail
		Resource string   `json:"resource"`
		Issuers  []string `json:"authorization_servers"`
		Methods  []string `json:"bearer_methods_supported"`
		Scopes   []string `json:"scopes_supported,omitempty"`
	}{oauth.Canonical(resource), []string{o.Issuer.ID()}, []string{"header"}, o.Scopes})
	return data
}

// admit passes a request on, with its subject, if its token allows that.
func (o *OAuth) admit(w http.ResponseWriter, r *http.Request, next http.Handler) {
	token, isBearer := bearerToken(r)
	if !isBearer {
		o.challenge(w, r, http.StatusUnauthorized, "", "send an access token as Authorization: Bearer TOKEN")
		return
	}
	if r.URL.Query().Has("access_token") || len(r.Header.Values("Authorization")) > 1 {
		o.challenge(w, r, http.StatusBadRequest, "invalid_request", "send one token, and only in the Authorization header")
		return
	}
	streamable, sse := o.resources()
	grant, err := o.Issuer.Verify(r.Context(), token, []string{oauth.Canonical(streamable), oauth.Canonical(sse)})
	notGranted := func(scope string) bool { return !slices.Contains(grant.Scopes, scope) }
	switch {
	case errors.Is(err, oauth.ErrNoKeys):
		// A 401 would make the client throw away a token that may be good.
		w.Header().Set("Retry-After", "5")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		o.challenge(w, r, http.StatusUnauthorized, "invalid_token", err.Error())
	case !slices.Contains(o.Subjects, grant.Subject) && !slices.Contains(o.Subjects, AnySubject):
		// No challenge, since signing in again would not help.
		http.Error(w, fmt.Sprintf("the subject %q is not one that --oauth-subject lets in", grant.Subject), http.StatusForbidden)
	case slices.ContainsFunc(o.Scopes, notGranted):
		o.challenge(w, r, http.StatusForbidden, "insufficient_scope", "the token must have the scope "+strings.Join(o.Scopes, " "))
	default:
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), subjectKey{}, grant.Subject)))
	}
}

// challenge refuses a request as RFC 6750 says. code is empty for a request that brought no token.
func (o *OAuth) challenge(w http.ResponseWriter, r *http.Request, status int, code, why string) {
	resource := o.resourceFor(r.URL.Path)
	metadata := url.URL{Scheme: resource.Scheme, Host: resource.Host, Path: metadataPath + resource.Path}
	header := fmt.Sprintf("Bearer resource_metadata=%q", oauth.Canonical(&metadata))
	if len(o.Scopes) > 0 {
		header += fmt.Sprintf(", scope=%q", strings.Join(o.Scopes, " "))
	}
	if code != "" {
		header += fmt.Sprintf(", error=%q, error_description=%q", code, why)
	}
	w.Header().Set("WWW-Authenticate", header)
	http.Error(w, why, status)
}
