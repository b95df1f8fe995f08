package mutants

// secondEffects lists, by a mutant's name, the other rules that its one bug really breaks.
func secondEffects() map[string][]string {
	return map[string][]string{
		// It also changes an id that no client need send.
		"jsonrpc.id-echo/ids become strings": {"robust.reply-id"},
		"jsonrpc.id-echo/a constant id":      {"robust.reply-id"},
		// It sends that response after a notification too.
		"jsonrpc.id-echo/a response to nothing": {"jsonrpc.notification-reply"},
		// A client that reads every page gets the name twice.
		"pagination.ends/tools: pages overlap": {"tools.unique"},
		// The code is its answer to an unknown method.
		"errors.custom-range/a code next to the standard ones": {"jsonrpc.unknown-method"},
		// They ask every client, whatever it has declared.
		"elicitation.mode/a form for a client of URLs": {"input.declared"},
		"elicitation.url/a bare path":                  {"input.declared"},
		// It shows an id under which it does not keep the task.
		"tasks.id-entropy/a counter": {"tasks.lifecycle"},
		// Its way of reading a token also refuses a made-up one with the wrong status.
		"auth.token-validation/any signature, and 400 for what is no JWT": {"auth.invalid-token"},
		// It accepts a DELETE from any Origin.
		"http.session-ended/DELETE does nothing": {"http.origin"},
		// A call whose stream is to be resumed never gets its result.
		"http.stream-ends/left open":   {"jsonrpc.response"},
		"client.get-headers/held back": {"jsonrpc.response"},
		// Two messages run together in one event.
		"sse.framing/no blank line on the one stream": {"jsonrpc.json"},
	}
}
