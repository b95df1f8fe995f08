package serve

import (
	"testing"
	"time"
)

func TestToolCallsAreLimitedInRate(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture, c *client) {
		LimitCalls(f.dispatcher, 0)
		LimitCalls(f.dispatcher, 2)
		for _, want := range []string{"!isError", "!isError", "2 tool calls a minute. test_simple_text was not run. Wait 30 s"} {
			c.call("1", "test_simple_text")
			c.expect(want)
		}
		c.expectNothingElse()
		time.Sleep(30 * time.Second)
		for _, want := range []string{"!isError", `"isError":true`} {
			c.call("1", "test_simple_text")
			c.expect(want)
		}
	})
}
