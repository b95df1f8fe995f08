package script

import (
	"time"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Limits on paging and polling.
const (
	maxPages   = 10_000
	maxItems   = 1_000_000
	firstPause = 5 * time.Millisecond
	maxPause   = 250 * time.Millisecond
)

func collectCommand() *command {
	return &command{
		name: "collect",
		params: []param{
			arg("-until", program), optional("-timeout", duration), arg("ITEMS", program), arg("TOOL", plain), optional("JQ", program),
		},
		doc: "Page through a tool until the condition holds, taking ITEMS from each result; `.` becomes the array of them all. " +
			"In JQ, `$n` is the number of items so far and `$last` the previous result. It fails after 10,000 pages, or when no item has come for the timeout. " +
			"It fails at once if the cursor does not advance: if arguments made from `$last` come again and bring the same items, or if new arguments bring the same reply. For that, its items must have an `id`, or else differ from each other and come 100 times over.",
		run: (*state).collect,
	}
}

func (s *state) collect(in invocation) error {
	items := []any{}
	w := s.newWaiter(in)
	input := s.dot
	loop := loopFinder{in: in, seen: map[fingerprint]int{}}
	for range maxPages {
		args, done, err := s.repeatCall(in, input, len(items))
		if err != nil {
			return err
		}
		page, err := s.evalAll(in.get("ITEMS"))
		if err != nil {
			return err
		}
		rows := page
		if len(page) == 1 {
			switch only := page[0].(type) {
			case nil:
				return failf("%s is null; want the page's items", in.get("ITEMS"))
			case []any:
				page, rows = only, only
			case string:
				rows = nil // it may say that there is nothing new
			}
		}
		if err := loop.add(args, s.bare, rows); err != nil && !done {
			return err
		}
		items = append(items, page...)
		switch {
		case len(items) > maxItems:
			return failf("%s gave more than %d items", in.get("TOOL"), maxItems)
		case done:
			s.setResult(items)
			s.vars["n"] = len(items)
			return nil
		case len(page) > 0:
			w = s.newWaiter(in)
		case !w.pause():
			return failf("%s gave no new item for %v, and %s is still false", in.get("TOOL"), w.timeout, in.get("-until"))
		}
	}
	return failf("%s is still false after %d pages; the cursor may not be advancing", in.get("-until"), maxPages)
}

func pollCommand() *command {
	return &command{
		name: "poll", params: []param{arg("-until", program), optional("-timeout", duration), arg("TOOL", plain), optional("JQ", program)},
		doc: "Repeat a call until the condition holds; `.` is the last result. `$n` counts the calls so far. It fails after the timeout.",
		run: func(s *state, in invocation) error {
			w, input := s.newWaiter(in), s.dot
			for n := 0; ; n++ {
				if _, done, err := s.repeatCall(in, input, n); done || err != nil {
					return err
				}
				if !w.pause() {
					return failf("%s is still false after %v and %d calls", in.get("-until"), w.timeout, n+1)
				}
			}
		},
	}
}

// repeatCall makes one of a series of calls, whose arguments all see the same
// input. It returns those, and whether the call is the last.
func (s *state) repeatCall(in invocation, input any, n int) (args any, done bool, err error) {
	if !s.repeating {
		s.repeating, s.vars["last"] = true, nil
	}
	s.dot, s.vars["n"] = input, n
	p, err := s.startCall(in)
	if err == nil {
		err = s.finishCall(p, in)
	}
	if err != nil {
		return nil, false, err
	}
	done, err = s.holds(in.get("-until"))
	s.vars["last"] = s.dot
	return p.args, done, err
}

// watch has look set the result, and does so again until the condition -until holds, if there is one.
func (s *state) watch(in invocation, what string, look func() error) error {
	for w := s.newWaiter(in); ; {
		if err := look(); err != nil || !in.has("-until") {
			return err
		}
		if done, err := s.holds(in.get("-until")); done || err != nil {
			return err
		}
		if !w.pause() {
			return failf("%s: %s is still false after %v", what, in.get("-until"), w.timeout)
		}
	}
}

// holds evaluates a condition, which jq's truth would let pass on any typo that is not null.
func (s *state) holds(src string) (bool, error) {
	v, err := s.eval(src)
	if _, isBool := v.(bool); err == nil && !isBool && v != nil {
		return false, failf("%s is %s; a condition is true or false", src, jsonval.Show(v))
	}
	return v == true, err
}

// waiter spaces out calls that bring nothing new.
type waiter struct {
	s        *state
	timeout  time.Duration
	deadline time.Time
	next     time.Duration
}

func (s *state) newWaiter(in invocation) *waiter {
	timeout := in.timeout(s.env.Timeout)
	return &waiter{s, timeout, time.Now().Add(timeout), firstPause}
}

// pause waits a little, and reports whether there is time for another call.
func (w *waiter) pause() bool {
	if time.Now().After(w.deadline) {
		return false
	}
	select {
	case <-time.After(w.next):
		w.next = min(2*w.next, maxPause)
		return true
	case <-w.s.ctx.Done():
		return false
	}
}
