package auth

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

const callbackPath = "/callback"

// awaitRedirect calls visit, and returns the query with which the browser then comes back.
// Any program or page can reach the port, so a request without the state is ignored.
func awaitRedirect(ctx context.Context, listener net.Listener, state string, visit func()) (url.Values, error) {
	queries := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: requestTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path != callbackPath || req.URL.Query().Get("state") != state {
			http.Error(w, "This is not the sign-in that mcpconform waits for.", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintln(w, "You can close this tab. The terminal says whether mcpconform has signed you in.")
		select {
		case queries <- req.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }() // until the server is closed below
	defer func() {
		grace, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = server.Shutdown(grace) // it only lets the page be sent
		server.Close()
	}()
	visit()
	select {
	case query := <-queries:
		return query, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
