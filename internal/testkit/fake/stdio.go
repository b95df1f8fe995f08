package fake

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"sync"
	"time"
)

// ServeStdio serves until in ends.
func (s *Server) ServeStdio(in io.Reader, out io.Writer) {
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	var mu sync.Mutex
	write := func(reply *Reply) {
		mu.Lock()
		defer mu.Unlock()
		for _, f := range reply.Frames {
			text := f.String()
			if !f.Unframed {
				text += "\n"
			}
			time.Sleep(f.Pause)
			_, _ = io.WriteString(out, s.spell(text)) // a client that has left also ends in
		}
	}
	c, lines := s.newConversation(), bufio.NewReader(in)
	for {
		line, err := lines.ReadBytes('\n')
		if len(bytes.TrimSpace(line)) > 0 {
			c.receive(Request{ctx: ctx, write: write}, line, calls.Go)
		}
		if err != nil {
			return
		}
	}
}
