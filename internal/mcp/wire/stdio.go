package wire

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

// splitPause is long enough for a waiting server to read a frame's first part alone.
const splitPause = 25 * time.Millisecond

// Stdio is a connection over a program's standard streams.
type Stdio struct {
	log    Transcript
	stdin  io.WriteCloser
	stdout io.ReadCloser
	wg     sync.WaitGroup

	mu      sync.Mutex
	queued  sync.Cond
	queue   []Frame // a server that stops reading must not block the sender
	hungUp  bool
	closing bool
	partial []byte
}

// NewStdio starts reading stdout. When that ends, explain says why.
func NewStdio(stdin io.WriteCloser, stdout io.ReadCloser, explain func() string) *Stdio {
	c := &Stdio{stdin: stdin, stdout: stdout}
	c.queued.L = &c.mu
	c.wg.Go(c.write)
	c.wg.Go(func() {
		c.read()
		note := explain()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.log.Add(&Event{Kind: Closed, Data: c.partial, Note: note, ByClient: c.closing})
	})
	return c
}

// Transport implements Conn.
func (c *Stdio) Transport() spec.Transport { return spec.Stdio }

// Log implements Conn.
func (c *Stdio) Log() *Transcript { return &c.log }

// Abort implements Conn. Requests share one stream, so there is none to drop.
func (c *Stdio) Abort(int) {}

// Send implements Conn.
func (c *Stdio) Send(f Frame) *Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = append(c.queue, f)
	c.queued.Signal()
	return c.log.Add(&Event{Kind: Sent, Data: f.Data, HandMade: f.HandMade})
}

// Unfinished implements Conn.
func (c *Stdio) Unfinished(int) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.partial) // what it holds is never overwritten
}

// HangUp closes the server's stdin once everything sent has been written.
func (c *Stdio) HangUp() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hungUp = true
	c.queued.Signal()
}

// Disown says that the server is about to be killed, so that a line cut short
// from here on is not its fault.
func (c *Stdio) Disown() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closing = true
}

// Close implements Conn.
func (c *Stdio) Close() {
	c.Disown()
	c.HangUp()
	c.stdin.Close()
	c.stdout.Close()
	c.wg.Wait()
}

func (c *Stdio) write() {
	defer c.stdin.Close()
	for {
		c.mu.Lock()
		for len(c.queue) == 0 && !c.hungUp {
			c.queued.Wait()
		}
		frames := c.queue
		c.queue = nil
		c.mu.Unlock()
		if len(frames) == 0 {
			return
		}
		for _, f := range frames {
			line := append(bytes.Clone(f.Data), '\n')
			// A failed write shows as the missing reply, with the exit status.
			if _, err := io.Copy(c.stdin, splitReader(line, f.Split)); err != nil {
				return
			}
		}
	}
}

func (c *Stdio) read() {
	buf := make([]byte, 64<<10)
	for {
		n, err := c.stdout.Read(buf)
		if c.log.End() == nil { // after an overflow, only keep the server from blocking
			c.split(buf[:n])
		}
		if err != nil {
			return
		}
	}
}

func (c *Stdio) split(chunk []byte) {
	for len(chunk) > 0 {
		head, rest, complete := bytes.Cut(chunk, []byte{'\n'})
		chunk = rest
		c.mu.Lock()
		line := append(c.partial, head...) //nolint:gocritic // line becomes the next partial or leaves it
		c.partial = nil
		if !complete && len(line) <= maxFrame {
			c.partial = line
		}
		c.mu.Unlock()
		switch {
		case len(line) > maxFrame:
			c.log.frameTooLarge()
			return
		case complete:
			c.log.Add(&Event{Kind: Received, Data: line})
		}
	}
}

// splitReader yields data in two reads with a pause between, if at lies inside it.
func splitReader(data []byte, at int) io.Reader {
	if at <= 0 || at >= len(data) {
		return bytes.NewReader(data)
	}
	return io.MultiReader(bytes.NewReader(data[:at]), pause{}, bytes.NewReader(data[at:]))
}

type pause struct{}

func (pause) Read([]byte) (int, error) {
	time.Sleep(splitPause)
	return 0, io.EOF
}
