package serve

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// A call is the session that mcp-go and its handlers see. mcp-go finds each
// ability by a type assertion, so a missed method would go unnoticed.
var _ interface {
	server.SessionWithClientInfo
	server.SessionWithProtocolVersion
	server.SessionWithLogging
	server.SessionWithResourceSubscriptionsErr
	server.SessionWithSampling
	server.SessionWithElicitation
	server.SessionWithRoots
} = (*call)(nil)

func (k *call) SessionID() string       { return k.conn.id }
func (k *call) Initialize()             {}
func (k *call) Initialized() bool       { return k.revision != "" }
func (k *call) ProtocolVersion() string { return k.revision }

// SetProtocolVersion completes the handshake.
func (k *call) SetProtocolVersion(version string) {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	k.conn.negotiated = version
	k.conn.client = k.client
}

// NotificationChannel holds back a handler that outruns its client: mcp-go
// calls it before every send, and drops what does not fit.
func (k *call) NotificationChannel() chan<- mcp.JSONRPCNotification {
	if k.kind == request && k.queueIsFilling() {
		select {
		case <-k.room:
		case <-k.work.Done():
		}
	}
	return k.notes
}

func (k *call) SetClientInfo(info mcp.Implementation)          { k.client.info = info }
func (k *call) SetClientCapabilities(c mcp.ClientCapabilities) { k.client.capabilities = c }
func (k *call) GetClientInfo() mcp.Implementation              { return k.peer().info }
func (k *call) GetClientCapabilities() mcp.ClientCapabilities  { return k.peer().capabilities }

func (k *call) peer() peer {
	if k.revision == modern {
		return k.client
	}
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	return k.conn.client
}

func (k *call) SetLogLevel(level mcp.LoggingLevel) {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	k.conn.logLevel = level
}

func (k *call) GetLogLevel() mcp.LoggingLevel {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	return k.conn.logLevel
}

func (k *call) SubscribeToResource(uri string) { _ = k.SubscribeToResourceErr(uri) }

func (k *call) SubscribeToResourceErr(uri string) error {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	if !k.conn.subscribed[uri] && len(k.conn.subscribed) >= maxSubscriptions {
		return fmt.Errorf("a session may subscribe to at most %d resources", maxSubscriptions)
	}
	k.conn.subscribed[uri] = true
	return nil
}

func (k *call) UnsubscribeFromResource(uri string) {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	delete(k.conn.subscribed, uri)
}

func (k *call) SubscribedResources() []string {
	k.conn.mu.Lock()
	defer k.conn.mu.Unlock()
	return slices.Sorted(maps.Keys(k.conn.subscribed))
}

func (k *call) IsSubscribedToResource(uri string) bool { return k.conn.isSubscribed(uri) }

func (c *conn) isSubscribed(uri string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.subscribed[uri]
}
