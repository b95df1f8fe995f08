package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/server"
)

// Stdio serves one client until in ends, then lets calls in flight finish.
// The end of ctx fails them at once. If ctx ends first, one goroutine stays in Read until in is closed.
func Stdio(ctx context.Context, dispatcher *server.MCPServer, in io.Reader, out io.Writer) error {
	widenPipe(out)
	return newService(dispatcher, defaultLimits()).stdio(ctx, in, out)
}

func (s *service) stdio(ctx context.Context, in io.Reader, out io.Writer) error {
	c := s.newConn(context.WithoutCancel(ctx))
	defer c.close()
	c.gathers = true
	ended := make(chan error, 2) // by the reader, and by the first failed write

	var mu sync.Mutex
	buffered := bufio.NewWriterSize(out, 64<<10)
	write := func(ctx context.Context, o outgoing) {
		mu.Lock()
		defer mu.Unlock()
		if ctx.Err() != nil || c.ctx.Err() != nil {
			return
		}
		for _, part := range append(o.parts, o.data, []byte{'\n'}) {
			_, _ = buffered.Write(part) // Flush repeats any error
		}
		if err := buffered.Flush(); err != nil {
			c.cancel()
			ended <- fmt.Errorf("writing to the client: %w", err)
		}
	}
	frames := make(chan frame)
	done := make(chan struct{})
	go func() { ended <- s.readFrames(in, frames) }()
	go func() {
		defer close(done)
		c.serveShared(frames, write)
	}()

	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
	}
	// A client that has sent a signal sends SIGKILL next, and commands must be ended before that.
	s.shutDown(done, ctx.Done())
	return err
}

func (s *service) readFrames(in io.Reader, frames chan<- frame) error {
	r := bufio.NewReaderSize(in, 64<<10)
	for {
		line, tooLong, err := readLine(r, s.limits.frameBytes)
		if tooLong || len(bytes.TrimSpace(line)) > 0 {
			f := faultyFrame(s.tooLarge())
			if !tooLong {
				f = parseFrame(line)
			}
			select {
			case frames <- f:
			case <-s.closing:
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading from the client: %w", err)
		}
	}
}

// readLine consumes a whole line, but keeps no more than limit bytes of it.
func readLine(r *bufio.Reader, limit int) (line []byte, tooLong bool, err error) {
	for {
		part, err := r.ReadSlice('\n')
		part = bytes.TrimSuffix(part, []byte("\n"))
		tooLong = tooLong || len(line)+len(part) > limit
		if !tooLong {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}
