package client

import (
	"testing"
	"time"
)

func TestPaceHurriesOnlyAServerThatHasFailed(t *testing.T) {
	const limit = 10 * time.Second
	list, call, odd := Request{Method: "tools/list"}, Request{Method: "tools/call"}, Request{Method: "ping", HandMade: true}
	for name, tc := range map[string]struct {
		slowest    time.Duration
		unanswered []Request
		want       time.Duration
	}{
		"every reply came":          {time.Millisecond, nil, limit},
		"one did not":               {time.Millisecond, []Request{list}, limit},
		"none of them had to":       {time.Millisecond, []Request{call, call, odd, odd}, limit},
		"two did not":               {time.Millisecond, []Request{list, list}, time.Second},
		"and the others were slow":  {300 * time.Millisecond, []Request{list, list}, 3 * time.Second},
		"and one was slower, still": {2 * time.Second, []Request{list, list}, limit},
	} {
		p := Pace{reply: tc.slowest}
		for _, req := range tc.unanswered {
			p.noteSilence(req)
		}
		if got := p.Timeout(limit); got != tc.want {
			t.Errorf("%s: the timeout is %v; want %v", name, got, tc.want)
		}
	}
}
