package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/script/mock"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// mockVariable holds the mock's URL, for jq and in the environment.
const mockVariable = "MOCK"

const ruleMock = "scenario.mock"

func mockCommand() *command {
	return &command{
		name: "mock", offline: true,
		params: []param{
			optional("-status", count), optional("-headers", program), optional("-delay", duration), optional("-times", count),
			oneOf("METHOD", "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"), arg("PATH", plain), optional("JQ", program),
		},
		doc: "Add a route to the [mock of an upstream API](scenario-recipes.md#mock-an-upstream-api), which is at `$MOCK`. " +
			"The output of JQ, whose input is the request, is the body: a string as text, and anything else as JSON. " +
			"<br>`-status` replaces 200, `-headers` is an object of strings, and `-delay` holds the response back. " +
			"<br>`-times` answers only N requests.",
		lint: func(l *linter, in invocation) error {
			l.scenario.mocks = true
			if status, err := strconv.Atoi(in.get("-status")); err == nil && (status < 200 || status > 599) {
				return fmt.Errorf("-status wants a number from 200 to 599, not %d", status)
			}
			for name := range l.vars {
				if usesVariable(in.get("PATH"), name) {
					return fmt.Errorf("PATH is not jq, so $%s would be taken as it is; write * for a segment that varies", name)
				}
			}
			_, err := mock.ParsePattern(in.get("PATH"))
			return err
		},
		run: (*state).addRoute,
	}
}

func (s *state) addRoute(in invocation) (err error) {
	// The flags are absent, or have been checked by the lint.
	route := mock.Route{Method: in.get("METHOD")}
	route.Status, _ = strconv.Atoi(cmp.Or(in.get("-status"), "200"))
	route.Times, _ = strconv.Atoi(in.get("-times"))
	route.Delay, _ = time.ParseDuration(in.get("-delay"))
	route.Pattern, err = mock.ParsePattern(in.get("PATH"))
	if err != nil {
		return err
	}
	route.Header, err = s.routeHeader(in)
	if err != nil {
		return err
	}
	body, err := s.compile(cmp.Or(in.get("JQ"), "null"))
	if err != nil {
		return err
	}
	ctx, vars, name := s.ctx, maps.Clone(s.vars), route.String() // the mock runs beside the scenario
	route.Body = func(request jsonval.Object) (any, error) {
		content, err := body.One(ctx, request, vars)
		if err != nil {
			return nil, fmt.Errorf("the jq of mock %s fails on the request: %w", name, err)
		}
		return content, nil
	}
	s.mock.Add(route)
	return nil
}

func (s *state) routeHeader(in invocation) (http.Header, error) {
	value, err := s.evalArg(in, "-headers")
	if err != nil || !in.has("-headers") {
		return nil, err
	}
	header := http.Header{}
	members, valid := value.(jsonval.Object)
	for name, member := range members {
		text, isString := member.(string)
		valid = valid && isString && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(text)
		header.Set(name, text)
	}
	if !valid {
		return nil, fmt.Errorf("-headers is %s; want an object of HTTP headers, with strings as values", jsonval.Show(value))
	}
	return header, nil
}

func requestsCommand() *command {
	return &command{
		name: "requests", params: []param{optional("-until", program), optional("-timeout", duration)}, offline: true,
		doc: "`.` becomes the array of the requests that the mock has got, oldest first. Each is `{method, path, query, headers, body, json, status}`. " +
			"With `-until` it waits for a condition on them, and fails after the timeout.",
		lint: func(l *linter, _ invocation) error {
			l.scenario.mocks = true
			return nil
		},
		run: func(s *state, in invocation) error {
			return s.watch(in, "the requests to the mock", func() error {
				s.setResult(s.mock.Requests())
				return nil
			})
		},
	}
}

// startMock starts the mock if the scenario has a use for one.
func (s *state) startMock() (err error) {
	if !s.scenario.mocks {
		return nil
	}
	s.mock, err = mock.Start(s.ctx)
	if err != nil {
		return err
	}
	s.vars[mockVariable] = s.mock.URL
	s.masks = append(s.masks, golden.Mask{Name: "$" + mockVariable, Value: s.mock.URL})
	return nil
}

// mockFault returns the error for a request that the mock could not answer since the last line, if there was one.
func (s *state) mockFault() error {
	if s.mock == nil {
		return nil
	}
	fault := s.mock.Fault()
	unrouted, ok := errors.AsType[*mock.Unrouted](fault)
	if !ok {
		return fault
	}
	detail := "The mock has no routes yet."
	if unrouted.Routes != nil {
		detail = "The mock has these routes:\n" + strings.Join(unrouted.Routes, "\n")
	}
	return &failure{rule: ruleMock, message: unrouted.Error(), detail: detail}
}
