package serve

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

// watcher is a session registered with mcp-go only to hear its broadcasts.
type watcher struct {
	id    string
	ready func() bool
	notes chan mcp.JSONRPCNotification
}

func (w *watcher) SessionID() string                                   { return w.id }
func (w *watcher) Initialize()                                         {}
func (w *watcher) Initialized() bool                                   { return w.ready() }
func (w *watcher) NotificationChannel() chan<- mcp.JSONRPCNotification { return w.notes }

func (c *conn) watch(id string, ready func() bool) *watcher {
	w := &watcher{id: id, ready: ready, notes: make(chan mcp.JSONRPCNotification, queueLength)}
	_ = c.dispatcher.RegisterSession(c.ctx, w) // fails only for a repeated id, and ids are random
	return w
}

// watchChanges queues broadcasts for the connection from its handshake until it closes.
func (c *conn) watchChanges() {
	c.changes = c.watch(c.id, func() bool { return c.revision() != "" })
}

// relayChanges sends queued broadcasts until ctx ends or the server closes.
// When several streams relay at once, each broadcast goes to just one.
func (c *conn) relayChanges(ctx context.Context, out sink) {
	for {
		select {
		case note := <-c.changes.notes:
			params, err := toObject(note.Params)
			uri, _ := params.text("uri")
			if err == nil && (note.Method != mcp.MethodNotificationResourceUpdated || c.isSubscribed(uri)) {
				out(ctx, outgoing{data: envelope{Method: note.Method, Params: params}.encode()})
			}
		case <-ctx.Done():
			return
		case <-c.ctx.Done():
			return
		case <-c.closing:
			return
		}
	}
}

// listen serves subscriptions/listen. mcp-go's own handler allows a session
// only one subscription and tags its notifications only on the stock transports.
func (k *call) listen(out sink) (object, *rpcError) {
	discovery, fault := k.query(string(mcp.MethodServerDiscover))
	if fault != nil {
		return nil, fault
	}
	filter, fault := supportedFilter(k.params["notifications"], discovery["capabilities"])
	if fault != nil {
		return nil, fault
	}
	followed, fault := k.watchTasks()
	if fault != nil {
		return nil, fault
	}
	defer followed.close()
	w := k.conn.watch(rand.Text(), func() bool { return true })
	defer k.conn.dispatcher.UnregisterSession(k.ctx, w.id)

	tag := func(o object) object {
		meta := asObject(o["_meta"])
		if meta == nil {
			meta = object{}
		}
		meta[mcp.MetaKeySubscriptionID] = k.id
		o["_meta"] = encode(meta)
		return o
	}
	send := func(method string, params object) {
		out(k.ctx, outgoing{data: envelope{Method: method, Params: tag(params)}.encode()})
	}
	agreed := asObject(encode(filter))
	if len(followed.ids) > 0 {
		agreed["taskIds"] = encode(followed.ids)
	}
	send(mcp.MethodNotificationSubscriptionsAcknowledged, object{"notifications": encode(agreed)})
	followed.sendChanges(send)
	for {
		select {
		case <-followed.wake:
			followed.sendChanges(send)
		case note := <-w.notes:
			if params, err := toObject(note.Params); err == nil && wants(filter, note.Method, params) {
				send(note.Method, params)
			}
		case <-k.ctx.Done():
			return nil, fail(mcp.INTERNAL_ERROR, "the subscription was cancelled")
		case <-k.conn.closing:
			if k.conn.shared {
				send(string(mcp.MethodNotificationCancelled), object{"requestId": k.id})
			}
			return tag(object{"resultType": discovery["resultType"], "_meta": discovery["_meta"]}), nil
		}
	}
}

// supportedFilter returns the part of the requested filter that the server can honour.
func supportedFilter(requested, capabilities json.RawMessage) (mcp.SubscriptionFilter, *rpcError) {
	var f mcp.SubscriptionFilter
	if asObject(requested) == nil || json.Unmarshal(requested, &f) != nil {
		return f, fail(mcp.INVALID_PARAMS, "notifications must be a subscription filter")
	}
	if len(f.ResourceSubscriptions) > maxSubscriptions {
		return f, fail(mcp.INVALID_PARAMS, "a subscription may name at most %d resources", maxSubscriptions)
	}
	offers := func(feature, flag string) bool {
		return string(asObject(asObject(capabilities)[feature])[flag]) == "true"
	}
	f.ToolsListChanged = f.ToolsListChanged && offers("tools", "listChanged")
	f.PromptsListChanged = f.PromptsListChanged && offers("prompts", "listChanged")
	f.ResourcesListChanged = f.ResourcesListChanged && offers("resources", "listChanged")
	if !offers("resources", "subscribe") {
		f.ResourceSubscriptions = nil
	}
	return f, nil
}

func wants(f mcp.SubscriptionFilter, method string, params object) bool {
	switch method {
	case mcp.MethodNotificationToolsListChanged:
		return f.ToolsListChanged
	case mcp.MethodNotificationPromptsListChanged:
		return f.PromptsListChanged
	case mcp.MethodNotificationResourcesListChanged:
		return f.ResourcesListChanged
	case mcp.MethodNotificationResourceUpdated:
		uri, _ := params.text("uri")
		return slices.Contains(f.ResourceSubscriptions, uri)
	}
	return false
}
