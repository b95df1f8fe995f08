package wire

import (
	"cmp"
	"fmt"
	"net/http"
)

// Refused is the error for an HTTP status that keeps the runner from judging.
type Refused struct{ Status *Event }

func (e *Refused) Error() string {
	code := e.Status.Code
	switch code {
	case http.StatusUnauthorized, http.StatusForbidden:
		return cmp.Or(e.Status.Refusal, fmt.Sprintf("the server refuses the runner with HTTP %d", code))
	case http.StatusTooManyRequests:
		return "the server limits the runner's rate (HTTP 429); raise the limit for this test, or keep under it with --rate"
	case http.StatusServiceUnavailable:
		return "the server is unavailable (HTTP 503), and asks for more waiting than the runner does; try again later"
	}
	return fmt.Sprintf("the server redirects (HTTP %d) to %q, where the runner does not follow; give that as --url", code, e.Status.Header.Get("Location"))
}
