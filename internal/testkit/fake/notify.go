package fake

import (
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func severity(level any) int {
	return slices.Index([]string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}, jsonval.String(level))
}

func (r *Request) setLevel() (Object, *rpcError) {
	if severity(r.Param("level")) < 0 {
		return nil, invalidParams("unknown log level")
	}
	r.conv.mu.Lock()
	defer r.conv.mu.Unlock()
	r.conv.level = jsonval.String(r.Param("level"))
	return Object{}, nil
}

// log sends a message if the client wants it. Only a legacy client gets them unasked.
func (r *Request) log(level, text string) {
	r.conv.mu.Lock()
	lowest := severity(r.conv.level)
	r.conv.mu.Unlock()
	if r.modern() {
		lowest = severity(r.Param("_meta", metaLogLevel))
		if lowest < 0 {
			return
		}
	}
	if r.serves("logging") && severity(level) >= lowest {
		r.Send(Object{"method": "notifications/message", "params": Object{"level": level, "data": text}})
	}
}

// listen holds a subscription open until the client ends it.
func (r *Request) listen() (Object, *rpcError) {
	s, granted := r.conv.server, Object{}
	for _, list := range []string{"tools", "prompts", "resources"} {
		if r.wants(list) {
			granted[list+"ListChanged"] = true
		}
	}
	uris := r.Param("notifications", "resourceSubscriptions")
	if uris != nil && jsonval.Get(s.Capabilities, "resources", "subscribe") == true {
		granted["resourceSubscriptions"] = uris // no resource ever changes
	}
	ids := jsonval.Array(r.Param("notifications"), "taskIds")
	if len(ids) > 0 && r.servesTasks() {
		err := r.requireTasks()
		if err != nil {
			return nil, err
		}
		granted["taskIds"] = ids
	}
	s.mu.Lock()
	r.sendOnSubscription("notifications/subscriptions/acknowledged", Object{"notifications": granted})
	for _, id := range jsonval.Array(granted, "taskIds") {
		known := r.visibleWork(id)
		if known != nil {
			r.sendOnSubscription("notifications/tasks", known.describe())
		}
	}
	s.listeners = append(s.listeners, r)
	s.mu.Unlock()

	<-r.ctx.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners = slices.DeleteFunc(s.listeners, func(other *Request) bool { return other == r })
	return Object{}, nil
}

func (r *Request) wants(list string) bool {
	return r.Param("notifications", list+"ListChanged") == true && r.conv.server.announces(list)
}

func (s *Server) announces(list string) bool {
	return jsonval.Get(s.Capabilities, list, "listChanged") == true
}

func (r *Request) sendOnSubscription(method string, params Object) {
	params["_meta"] = Object{metaSubscription: r.Message["id"]}
	r.Send(Object{"method": method, "params": params})
}

// announce tells those who listen that a list has changed.
func (r *Request) announce(list string) {
	s, method := r.conv.server, "notifications/"+list+"/list_changed"
	if !r.modern() && s.announces(list) {
		to := r.conv.getStream()
		if to == nil {
			to = r
		}
		to.Send(Object{"method": method})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, listener := range s.listeners {
		if listener.ctx.Err() == nil && listener.wants(list) {
			listener.sendOnSubscription(method, Object{})
		}
	}
}
