package main

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// withUpstream adds the tool fetch, which passes a request on to the API at $API_URL.
func withUpstream(s *fake.Server) {
	s.Tools = append(s.Tools, fake.Tool{
		Name: "fetch", Description: "Asks the upstream API.", Args: map[string]string{"method": "string", "path": "string", "body": "string"},
		Call: func(_ *fake.Request, args fake.Object) fake.Object {
			method := cmp.Or(jsonval.String(args, "method"), http.MethodGet)
			req, err := http.NewRequest(method, os.Getenv("API_URL")+jsonval.String(args, "path"), strings.NewReader(jsonval.String(args, "body")))
			must(err)
			req.Header.Set("X-Client", "fake")
			res, err := http.DefaultClient.Do(req)
			if err != nil {
				return fake.Failure(err.Error())
			}
			defer res.Body.Close()
			body, err := io.ReadAll(res.Body)
			must(err)
			if res.StatusCode >= http.StatusBadRequest {
				return fake.Failure(res.Status + ", retry after " + res.Header.Get("Retry-After"))
			}
			return fake.Data(fake.Object{"url": req.URL.String(), "type": res.Header.Get("Content-Type"), "body": string(body)})
		},
	})
}
