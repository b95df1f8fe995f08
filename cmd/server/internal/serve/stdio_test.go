package serve

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

func TestOpeningFrames(t *testing.T) {
	list := func(meta ...string) string { return frameOf(`1`, "tools/list", "", meta...) }
	for name, tt := range map[string]struct{ frame, want string }{
		"unknown handshake version":  {initialize("1900-01-01", `{}`), `"protocolVersion":"2025-11-25"`},
		"handshake for no-handshake": {initialize(modern, `{}`), `"protocolVersion":"2025-11-25"`},
		"empty handshake":            {frameOf(`1`, "initialize", ""), `-32602`},
		"ping before handshake":      {frameOf(`1`, "ping", ""), `"result":{}`},
		"discover":                   {frameOf(`1`, "server/discover", "", modernMeta(modern, `{}`)), `"supportedVersions":["2026-07-28","2025-11-25",`},
		"removed method":             {frameOf(`1`, "ping", "", modernMeta(modern, `{}`)), `-32601`},
		"no metadata":                {list(), `-32602`},
		"no capabilities":            {list(modernMeta(modern, `null`)), `-32602`},
		"past version":               {list(modernMeta("1900-01-01", `{}`)), `"requested":"1900-01-01"`},
		"future version":             {list(modernMeta("2999-01-01", `{}`)), `-32022`},
		"handshake version in meta":  {list(modernMeta(june, `{}`)), `opens with initialize`},
		"unknown log level":          {list(modernMeta(modern, `{}`), `"`+mcp.MetaKeyLogLevel+`":"loud"`), `-32602`},
		"listen without a filter":    {frameOf(`1`, "subscriptions/listen", "", modernMeta(modern, `{}`)), `-32602`},
		"blank lines and CRLF":       {"\n \r\n" + frameOf(`1`, "ping", "") + "\r", `"result":{}`},
		"invalid arguments":          {frameOf(`1`, "tools/call", `"name":"a_rich","arguments":{"region":1}`, modernMeta(modern, `{}`)), `Invalid arguments for a_rich: `},
	} {
		t.Run(name, func(t *testing.T) {
			c := newFixture(t).overStdio("")
			c.send(tt.frame)
			c.expect(tt.want)
		})
	}
}

func TestOverlongLineIsRefusedAndSkipped(t *testing.T) {
	f := newFixture(t)
	f.limits.frameBytes = 100_000
	c := f.overStdio(november).open()
	ping := frameOf(`1`, "ping", "")
	full := ping + strings.Repeat(" ", f.limits.frameBytes-len(ping))
	c.send(full)
	c.expect(`"result"`)
	c.send(full + " ")
	c.expect(`-32600`, `larger than 100000 bytes`)
	c.expectNothingElse()
}

func TestEndOfInputLetsCallsFinish(t *testing.T) {
	f := newFixture(t)
	c := f.overStdio(modern)
	c.request(`"sub"`, "subscriptions/listen", `"notifications":{}`)
	c.expect(`acknowledged`)
	c.call(`1`, "block")
	c.call(`2`, "block")
	c.cancel(`2`)
	c.hangUp()
	c.expect(`notifications/cancelled`, `"requestId":"sub"`)
	c.expect(`"id":"sub","result"`, `subscriptionId":"sub"`, `"resultType":"complete"`)
	close(f.release)
	c.expect(`"id":1,`, `released`)
	if err := await(t, c.exited); err != nil {
		t.Error(err)
	}
	if extra := c.next(); extra != "" {
		t.Errorf("the cancelled call was answered: %s", extra)
	}
}

func TestEndOfInputFailsCallsThatOutstayTheDrain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		c := f.overStdio(modern)
		c.call(`1`, "block")
		c.hangUp()
		c.expect(`"id":1,`, `shut down`)
		await(t, f.cancelled)
	})
}

func TestASignalDoesNotWaitForCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		c := f.overStdio(modern)
		c.call(`1`, "block")
		c.hangUp()
		synctest.Wait()
		began := time.Now()
		c.signal()
		await(t, f.cancelled)
		if waited := time.Since(began); waited != 0 { // the clock here moves only when everything waits
			t.Errorf("the call was given %v more", waited)
		}
	})
}

func TestCallsBeyondTheLimitAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.slots = make(chan struct{}, 1)
		c := f.overStdio(november).open()
		c.call(`1`, "block")
		c.call(`2`, "block")
		c.expect(`"id":2,`, `try again later`)
		c.request(`3`, "ping", "")
		c.expect(`"id":3,"result"`)
		c.cancel(`1`)
		c.expectNothingElse()
	})
}

func TestFailedWriteEndsTheServer(t *testing.T) {
	inR, inW := io.Pipe()
	defer inW.Close()
	outR, outW := io.Pipe()
	outR.Close()
	go fmt.Fprintln(inW, frameOf(`1`, "ping", ""))
	if err := Stdio(t.Context(), NewDispatcher("n", "1"), inR, outW); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the write's error", err)
	}
}
