package websearch

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

const (
	timeoutMark = "\n\n---\n(timed out)"
	maxDetail   = 4000
)

// An answer is the text of a search and what is known of its run, such as the cost. A failed search
// also has an answer, for the sake of those facts.
type answer struct {
	text, model, sessionID string
	cost                   *float64
	usage                  usage
	timedOut               bool
	unrecorded             error // why listSessions will not show this turn
}

// toAnswer turns a finished run into an answer. A successful result counts however the process ended,
// since the user has paid for it.
func (r *run) toAnswer(req request, hidden secrets) (answer, error) {
	out, result := r.stdout, r.stdout.result
	a := answer{model: req.model, sessionID: hidden.redact(out.sessionID)}
	if result != nil {
		a.cost = result.Cost
		a.usage = result.Usage
	}
	detail := func(texts ...string) string { return details(hidden, append(texts, string(r.stderr.kept))) }
	switch {
	case result != nil && !result.failed():
		a.text = hidden.redact(result.Result)
		if strings.TrimSpace(a.text) == "" {
			a.text = out.partial(hidden)
		}
		if a.text == "" {
			return a, errors.New("the CLI finished with an empty answer" + detail())
		}
		return a, nil
	case r.timedOut:
		seconds := strconv.FormatFloat(req.timeout.Seconds(), 'f', -1, 64)
		a.text = cmp.Or(out.partial(hidden), "Query timed out after "+seconds+"s.") + timeoutMark
		a.timedOut = true
		return a, nil
	case result != nil:
		return a, errors.New(hidden.redact(result.cause(out.apiError)) + detail(strings.Join(result.Errors, "; "), result.Result))
	case out.overflow:
		return a, fmt.Errorf("the CLI wrote over %d MiB without a result, and was stopped", maxOutput>>20)
	case out.skipped:
		return a, fmt.Errorf("the CLI gave no result, unless in a message over the limit of %d MiB%s", maxMessage>>20, detail())
	case r.state != nil && r.state.ExitCode() > 0:
		return a, fmt.Errorf("the CLI exited with code %d%s", r.state.ExitCode(), detail(out.apiError, string(out.noise.kept)))
	default:
		return a, fmt.Errorf("the CLI exited without a result (%v)%s", r.state, detail(out.apiError, string(out.noise.kept)))
	}
}

func (m *message) failed() bool {
	return m.IsError || m.APIStatus != 0 || m.Subtype != "success" && m.Subtype != ""
}

// cause says in plain words why a result failed.
func (m *message) cause(apiError string) string {
	if m.Subtype != "success" && m.Subtype != "" {
		return cmp.Or(map[string]string{
			"error_max_turns":                     "the search reached its limit of turns",
			"error_max_budget_usd":                "the search reached its budget; raise maxBudgetUsd or CLAUDE_MAX_BUDGET_USD",
			"error_during_execution":              "the search failed during execution",
			"error_max_structured_output_retries": "the search ran out of retries for structured output",
		}[m.Subtype], "the search failed") + " (" + m.Subtype + ")"
	}
	cause := "the CLI reported an error"
	switch {
	case m.APIStatus == http.StatusUnauthorized || m.APIStatus == http.StatusForbidden || apiError == "authentication_failed":
		cause = "authentication failed; run `claude auth login`, or set CLAUDE_CODE_OAUTH_TOKEN"
	case m.APIStatus == http.StatusTooManyRequests || apiError == "rate_limit":
		cause = "a rate limit or quota was reached; try again later"
	case m.APIStatus == 529 || apiError == "overloaded":
		cause = "the API is overloaded; try again later"
	case apiError != "":
		cause = "the API request failed with " + apiError
	}
	if m.APIStatus != 0 {
		cause += fmt.Sprintf(" (API status %d)", m.APIStatus)
	}
	return cause
}

// details renders the CLI's own words as the end of an error. It redacts before it shortens.
func details(hidden secrets, texts []string) string {
	var parts []string
	for _, text := range texts {
		text = hidden.redactCut(strings.TrimSpace(string(stripANSI([]byte(text)))))
		if len(text) > maxDetail {
			text = text[:maxDetail] + "…"
		}
		if text != "" {
			parts = append(parts, strings.ToValidUTF8(text, ""))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return ": " + strings.Join(parts, "\n")
}
