package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// call is one request on its way through the dispatcher.
type call struct {
	message
	conn     *conn
	revision string
	key      string
	hasSlot  bool
	ctx      context.Context // ends when the client no longer wants the response
	cancel   context.CancelFunc
	finished atomic.Bool // the response is made, so its id is free again
	client   peer        // for 2026-07-28, where each request brings its own
	cause    error       // why the dispatcher answered with an error
	plain    bool        // the result's content suits every revision
	stream   *resumable  // on which it is answered, in a Streamable HTTP session

	notes chan mcp.JSONRPCNotification
	room  chan struct{} // offered while notes has space to spare
	asks  chan []byte   // requests for the client

	work context.Context // the handler's. It ends with ctx, unless the call has become a task
	// The rest is set only for a call that may become a task.
	stopWork context.CancelFunc
	detach   func() bool // cuts work loose from ctx, unless that has ended
	offers   chan taskOffer
}

// outcome is what a handler came to.
type outcome struct {
	result object
	fault  *rpcError
}

func newCall(c *conn, m message) *call {
	k := &call{
		message:  m,
		conn:     c,
		revision: c.revision(),
		notes:    make(chan mcp.JSONRPCNotification, queueLength),
		room:     make(chan struct{}),
		asks:     make(chan []byte),
	}
	k.ctx, k.cancel = context.WithCancel(c.ctx)
	k.work = k.ctx
	return k
}

// ordered reports whether the call is instant and must take effect before the
// next frame is read.
func (k *call) ordered() bool {
	switch mcp.MCPMethod(k.method) {
	case mcp.MethodInitialize, mcp.MethodPing, mcp.MethodSetLogLevel,
		mcp.MethodResourcesSubscribe, mcp.MethodResourcesUnsubscribe:
		return true
	}
	return k.fault != nil
}

// run sends the call's notifications and requests, and returns its response.
func (k *call) run(out sink) outgoing {
	defer k.finished.Store(true)
	var result object
	fault := k.fault
	switch {
	case fault != nil:
	case k.revision == modern && k.method == string(mcp.MethodSubscriptionsListen):
		result, fault = k.listen(out)
		k.freeSlot()
	case k.revision == modern && isTaskMethod(k.method):
		result, fault = k.serveTaskMethod()
		k.freeSlot()
	default:
		result, fault = k.pump(out)
	}
	if fault != nil {
		return outgoing{data: encodeError(k.id, k.revision, fault), status: fault.status}
	}
	return resultFrame(k.id, result)
}

func (k *call) freeSlot() {
	if k.hasSlot {
		<-k.conn.slots
	}
}

// pump is the only writer for the call, which keeps its messages in order.
func (k *call) pump(out sink) (object, *rpcError) {
	if k.method == string(mcp.MethodToolsCall) && k.declaresTasks() {
		k.prepareForTask()
	}
	// A handler that ignores the end of its context keeps its slot, but delays nobody.
	done := k.startHandler(k.freeSlot)
	var graceOver <-chan time.Time
	flush := func() {
		for range len(k.notes) {
			k.relay(<-k.notes, out)
		}
	}
	for {
		select {
		case k.roomIfAny() <- struct{}{}:
		case note := <-k.notes:
			k.relay(note, out)
		case data := <-k.asks:
			flush()
			out(k.ctx, outgoing{data: data})
		case offer := <-k.offers:
			if offer.grace > 0 {
				graceOver = time.After(offer.grace)
				offer.outcome <- nil
				continue
			}
			created, err := k.startTask(done)
			offer.outcome <- err
			if err == nil {
				return created, nil
			}
		case <-graceOver:
			created, err := k.startTask(done)
			if err == nil {
				return created, nil
			}
		case o := <-done:
			flush()
			return o.result, o.fault
		case <-k.ctx.Done():
			return nil, fail(mcp.INTERNAL_ERROR, "the request was cancelled")
		case <-k.conn.aborted:
			return nil, fail(mcp.INTERNAL_ERROR, "the server shut down before the request finished")
		}
	}
}

// startHandler runs the handler, and then finish, on a goroutine that ends with k.work.
func (k *call) startHandler(finish func()) <-chan outcome {
	done := make(chan outcome, 1)
	go func() {
		result, fault := k.handle()
		finish()
		done <- outcome{result: result, fault: fault}
	}()
	return done
}

// roomIfAny returns nil, on which a send blocks, while the queue is filling.
func (k *call) roomIfAny() chan<- struct{} {
	if k.queueIsFilling() {
		return nil
	}
	return k.room
}

func (k *call) queueIsFilling() bool { return len(k.notes) >= queueLength/2 }

func (k *call) relay(note mcp.JSONRPCNotification, out sink) {
	params, err := toObject(note.Params)
	if err != nil {
		return
	}
	if note.Method == string(mcp.MethodNotificationProgress) {
		// The handler's copy of the token may have been through a float64.
		params["progressToken"] = k.meta["progressToken"]
		if _, ok := idKey(params["progressToken"]); !ok {
			return
		}
	}
	restrict(params, note.Method, k.revision)
	out(k.ctx, outgoing{data: envelope{Method: note.Method, Params: params}.encode()})
}

// handle checks the parameters that mcp-go would let through, dispatches, and
// fits the result to the revision.
func (k *call) handle() (object, *rpcError) {
	if k.method == string(mcp.MethodToolsCall) && k.params.has("arguments") && k.params["arguments"][0] != '{' {
		return nil, fail(mcp.INVALID_PARAMS, "arguments must be an object")
	}
	if k.revision == modern {
		delete(k.params, "task") // mcp-go would read it as in 2025-11-25
	}
	if fault := openCursor(k.method, k.params); fault != nil {
		return nil, fault
	}
	result, fault := k.query(k.method)
	if fault != nil {
		return nil, fault
	}
	if fault := k.checkInputRequests(result); fault != nil {
		return nil, fault
	}
	sealCursor(k.method, result)
	if content := result["content"]; k.plain {
		delete(result, "content") // so that restrict does not parse it
		defer func() { result["content"] = content }()
	}
	restrict(result, k.method, cmp.Or(k.revision, k.conn.revision())) // initialize has only now chosen one
	return result, nil
}

// query puts the call's parameters to the dispatcher under an id of our own,
// because mcp-go does not keep the spelling of the client's.
func (k *call) query(method string) (object, *rpcError) {
	switch reply := k.dispatch(encode(k.conn.serial.Add(1)), method).(type) {
	case mcp.JSONRPCResponse:
		if result := plainToolResult(reply.Result); result != nil {
			k.plain = true
			return result, nil
		}
		result, err := toObject(reply.Result)
		if err != nil {
			return nil, fail(mcp.INTERNAL_ERROR, "encoding the result: %v", err)
		}
		return result, nil
	case mcp.JSONRPCError:
		return nil, k.translate(reply.Error)
	default:
		return nil, fail(mcp.INTERNAL_ERROR, "%s gave no response", method)
	}
}

func (k *call) dispatch(id json.RawMessage, method string) (reply mcp.JSONRPCMessage) {
	defer func() {
		if r := recover(); r != nil {
			e := fail(mcp.INTERNAL_ERROR, "the handler of %s panicked: %v", method, r)
			reply = mcp.NewJSONRPCError(mcp.RequestId{}, e.Code, e.Message, nil)
		}
	}()
	ctx := server.WithSupportedProtocolVersions(k.conn.dispatcher.WithContext(k.work, k), revisions())
	return k.conn.dispatcher.HandleMessage(ctx, envelope{ID: id, Method: method, Params: k.params}.encode())
}

func (k *call) translate(details mcp.JSONRPCErrorDetails) *rpcError {
	e := fail(details.Code, "%s", details.Message)
	e.Data = details.Data
	switch {
	case e.Code == mcp.INVALID_REQUEST:
		// The envelope is ours and sound, so it is the parameters that did not decode.
		e.Code = mcp.INVALID_PARAMS
	case errors.Is(k.cause, errTasksUndeclared):
		return tasksUndeclared()
	case errors.Is(k.cause, mcp.ErrInvalidParams):
		e.Code = mcp.INVALID_PARAMS
	case errors.Is(k.cause, server.ErrResourceNotFound):
		if _, ok := k.params.text("uri"); !ok {
			return fail(mcp.INVALID_PARAMS, "uri must be a string")
		}
		e.Message = "Resource not found"
		e.Data = object{"uri": k.params["uri"]}
	case k.revision != modern:
	case e.Code == mcp.METHOD_NOT_FOUND:
		e.status = http.StatusNotFound
	case e.Code == mcp.MISSING_REQUIRED_CLIENT_CAPABILITY:
		e.status = http.StatusBadRequest
	}
	return e
}
