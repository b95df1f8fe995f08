package fake

import (
	"fmt"
	"net/http"
)

const metadataPath = "/.well-known/oauth-protected-resource"

func (r *Request) challenge() {
	value := fmt.Sprintf(`Bearer resource_metadata="http://%s%s", scope="notes"`, r.HTTP.Host, metadataPath)
	r.reply(&Reply{Method: r.HTTP.Method, Status: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": {value}}})
}

func (r *Request) describeResource() {
	origin := "http://" + r.HTTP.Host
	metadata := Object{"resource": origin, "authorization_servers": []any{origin + "/issuer"}, "scopes_supported": []any{"notes"}}
	r.reply(&Reply{Method: "metadata", Status: http.StatusOK, Frames: []Frame{{Value: metadata}}})
}
