package wire

import (
	"context"
	"net"
	"sync/atomic"
)

// net/http has no typed error for response headers that pass its limit, so the
// bytes of each request's connection are counted to recognise that case.

type counterKey struct{}

// countReceived returns a context whose connections add the bytes that they read to the counter.
func countReceived(ctx context.Context) (context.Context, *atomic.Int64) {
	counter := new(atomic.Int64)
	return context.WithValue(ctx, counterKey{}, counter), counter
}

func dialCounting(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	counter, counted := ctx.Value(counterKey{}).(*atomic.Int64)
	if err != nil || !counted {
		return conn, err
	}
	return &countingConn{Conn: conn, received: counter}, nil
}

type countingConn struct {
	net.Conn
	received *atomic.Int64
}

func (c *countingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.received.Add(int64(n))
	return n, err
}
