package fake

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// inputFixtures are the test_* tools that ask the client for something.
func inputFixtures() []Tool {
	const prefix = "test_input_required_result_"
	user, model, folders := []string{"elicitation"}, []string{"sampling"}, []string{"roots"}
	needy := fixture("test_missing_capability", says("declared"))
	needy.refuse = func(r *Request) *rpcError { return r.require(model) }
	return []Tool{
		asking("test_sampling", model),
		asking("test_elicitation", user),
		asking(prefix+"elicitation", user),
		asking(prefix+"sampling", model),
		asking(prefix+"list_roots", folders),
		asking(prefix+"multiple_inputs", slices.Concat(user, model, folders)),
		asking(prefix+"request_state", user),
		asking(prefix+"tampered_state", user),
		asking(prefix+"multi_round", user, user),
		fixture(prefix+"capabilities", func(r *Request, _ Object) Object {
			return r.gather([][]string{slices.DeleteFunc(slices.Concat(user, model), func(kind string) bool { return !r.declares(kind) })})
		}),
		needy,
	}
}

// asking makes a tool that wants these kinds of input, one round after another.
func asking(name string, rounds ...[]string) Tool {
	tool := fixture(name, func(r *Request, _ Object) Object { return r.gather(rounds) })
	tool.refuse = func(r *Request) *rpcError {
		if round := r.round(); round < 0 || round >= len(rounds) {
			return invalidParams("requestState has been changed")
		}
		return r.require(slices.Concat(rounds...))
	}
	return tool
}

// round reads the request's state. It is negative for one that was never handed out.
func (r *Request) round() int {
	state := r.Param("requestState")
	if state == nil {
		return 0
	}
	round, err := strconv.Atoi(jsonval.String(state))
	if err != nil {
		return -1
	}
	return round
}

func (r *Request) declares(capability string) bool {
	if modes := r.Param("_meta", metaCapabilities, capability); jsonval.Has(modes, "url") && !jsonval.Has(modes, "form") {
		return false // this server has only forms
	}
	if r.modern() {
		return r.Param("_meta", metaCapabilities, capability) != nil
	}
	r.conv.mu.Lock()
	defer r.conv.mu.Unlock()
	return r.conv.declared[capability] != nil
}

func (r *Request) require(capabilities []string) *rpcError {
	missing := Object{}
	for _, name := range capabilities {
		if !r.declares(name) {
			missing[name] = Object{}
		}
	}
	switch {
	case len(missing) == 0:
		return nil
	case !r.modern():
		return invalidParams("the client lacks a capability")
	}
	return &rpcError{code: codeNoCapability, message: "the client lacks a capability", data: Object{"requiredCapabilities": missing}, status: http.StatusBadRequest}
}

func (r *Request) gather(rounds [][]string) Object {
	if !r.modern() {
		for _, kind := range slices.Concat(rounds...) {
			if r.ask(inputRequest(kind)) == nil {
				return Failure("the client gave no " + kind)
			}
		}
		return Text("answered")
	}
	round := max(0, min(r.round(), len(rounds)-1))
	if !slices.ContainsFunc(rounds[round], func(kind string) bool { return jsonval.Map(r.Param("inputResponses", kind)) == nil }) {
		round++
	}
	if round == len(rounds) {
		return Text("answered")
	}
	result := inputRequired(rounds[round])
	result["requestState"] = strconv.Itoa(round)
	return result
}

func inputRequired(kinds []string) Object {
	requests := Object{}
	for _, kind := range kinds {
		method, params := inputRequest(kind)
		requests[kind] = Object{"method": method, "params": params}
	}
	return Object{"resultType": "input_required", "inputRequests": requests}
}

func inputRequest(kind string) (method string, params Object) {
	switch kind {
	case "sampling":
		return "sampling/createMessage", Object{"messages": []any{Object{"role": "user", "content": textBlock("Name a city.")}}, "maxTokens": 10}
	case "elicitation":
		form := Object{"type": "object", "properties": Object{"name": Object{"type": "string"}}}
		return "elicitation/create", Object{"message": "Who are you?", "requestedSchema": form}
	}
	return "roots/list", Object{}
}
