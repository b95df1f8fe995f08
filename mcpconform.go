// Package mcpconform judges an MCP server: whether it follows the protocol, and
// whether its tools do what scenarios expect of them.
//
// In a test:
//
//	func TestServer(t *testing.T) {
//		mcpconform.Test(t, mcpconform.Config{Command: []string{"./my-server"}})
//	}
package mcpconform

import (
	"context"
	"embed"
	"io"
	"io/fs"
	"net/http"
	"time"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/suite"
)

//go:embed testdata/scripts golden fixtures
var builtin embed.FS

// Files returns the built-in scenarios, goldens, fixtures and profiles. They are
// there to be read; their paths and contents change between releases.
func Files() fs.FS { return builtin }

// Config says which server to test, and how. Most fields match a flag or an argument of
// conformance run. If none names a server, mcpconform.yaml in the current folder does.
type Config struct {
	Project string // a project file, which fills in the fields that are left empty

	Command []string // starts the server, which speaks over stdio unless URL is set
	URL     string   // a Streamable HTTP or HTTP+SSE endpoint
	Env     []string // "NAME=value", for the command
	Header  []string // "Name: value", for every HTTP request; ${NAME} in the value is taken from the environment

	ConfigFile string // an MCP client's file of servers, in place of Command and URL
	Server     string // the name of one of them; not needed if there is only one
	ClientEnv  bool   // the server inherits only the variables that the file's client would pass on

	// Handler and Streams make the server in this process, so that go test -cover sees its code. Each of your
	// scenarios gets a new one, and ctx ends when the runner is done with it. getenv gives what a process would
	// find in its environment, with $WORK and $DATA in Env filled in. Requests go to /mcp, or to the path of URL.
	Handler func(ctx context.Context, getenv func(string) string) (http.Handler, error) `json:"-"`
	// Streams serves one conversation as over stdio, and returns when in has ended.
	Streams func(ctx context.Context, getenv func(string) string, in io.ReadCloser, out io.WriteCloser) error `json:"-"`

	HTTPClient *http.Client `json:"-"` // its transport and cookie jar carry the requests to URL

	CACert     string  // a PEM file of CAs to trust beside the system's
	ClientCert string  // a PEM file of the certificate to show to the server
	ClientKey  string  // a PEM file of its key, unless that is in ClientCert
	Proxy      string  // the URL of an HTTP or SOCKS5 proxy
	Rate       float64 // at most this many requests a second

	// Without OAuthClientID, TokenCommand or an Authorization header, the tokens of conformance login are used, if there are any.
	OAuthClientID string // a client for the client-credentials grant, whose secret is in $MCPCONFORM_OAUTH_CLIENT_SECRET
	OAuthScope    string // the scopes that it asks for; by default those that the server names
	OAuthIssuer   string // the authorization server that may be contacted, if that is not on the origin of URL
	TokenCommand  string // a shell command that prints a token, run again when that has expired

	Paths    []string // your scenario files or folders; without any, the built-in suites and the project's scenarios run
	Suites   []string // run only these suites
	Run      string   // run only the scenarios whose names match this regexp
	Shard    string   // "I/N" runs one of N parts of the selection, counted from 1
	Revision string   // a revision or "all"; by default the newest of each era that the server speaks
	Profile  string   // the name of a built-in profile, or a file

	Golden   string // the folder of goldens; "golden" for your scenarios, embedded for built-in ones
	Update   bool   // write goldens instead of comparing with them
	Baseline string // a file of known failures
	Strict   bool   // warnings fail too, and so do your scenarios that need a tool which is not listed

	UpdateBaseline  bool // write Baseline from this run
	RequireCoverage bool // fail if a listed tool is called by no scenario

	Clients       []string // findings about these fail: "claude", "openai", "gemini", "cursor" or "vscode"
	MaxToolTokens int      // fail if the list of tools costs a model more

	Call         []string // tools that the protocol and paging suites may call; TOOL={...} gives Run the arguments as JSON
	CallReadOnly bool     // they may also call every tool that is annotated as read-only

	Timeout      time.Duration // for a reply; 10 s by default
	StartTimeout time.Duration // for the server to start; 60 s by default
	Parallel     int           // scenarios at once; by default only those known to be independent overlap

	Progress io.Writer // shows how far the run has come; nil for silence
}

// internal returns the runner's own form of the configuration. A test holds that no field is left out.
func (c Config) internal() config.Config {
	return config.Config{
		Project: c.Project, Command: c.Command, URL: c.URL, Env: c.Env, Header: c.Header, ConfigFile: c.ConfigFile, Server: c.Server, ClientEnv: c.ClientEnv,
		Handler: c.Handler, Streams: c.Streams, HTTPClient: c.HTTPClient,
		Paths: c.Paths, Suites: c.Suites, Run: c.Run, Shard: c.Shard, Revision: c.Revision, Profile: c.Profile,
		Golden: c.Golden, Update: c.Update, Baseline: c.Baseline, Strict: c.Strict,
		UpdateBaseline: c.UpdateBaseline, RequireCoverage: c.RequireCoverage, Call: c.Call, CallReadOnly: c.CallReadOnly,
		Timeout: c.Timeout, StartTimeout: c.StartTimeout, Parallel: c.Parallel, Progress: c.Progress,
		Clients: c.Clients, MaxToolTokens: c.MaxToolTokens,
		Access: config.Access{
			CACert: c.CACert, ClientCert: c.ClientCert, ClientKey: c.ClientKey, Proxy: c.Proxy, Rate: c.Rate,
			OAuthClientID: c.OAuthClientID, OAuthScope: c.OAuthScope, OAuthIssuer: c.OAuthIssuer, TokenCommand: c.TokenCommand,
		},
	}
}

// Run tests a server. A server's faults are in the report, not in the error,
// which says that the run could not start or was interrupted. The report is nil
// only if the configuration or a file that it names is at fault.
func Run(ctx context.Context, cfg Config) (*Report, error) {
	plan, err := suite.Load(builtin, cfg.internal())
	if err != nil {
		return nil, err
	}
	rep, err := plan.Run(ctx)
	return publish(rep), err
}

// Scenario describes a scenario.
type Scenario struct {
	Name    string   `json:"name"`
	Suite   string   `json:"suite"`
	Summary string   `json:"summary"` // what must hold
	Rules   []string `json:"rules,omitempty"`
	Needs   []string `json:"needs,omitempty"`
}

// List lints the scenarios that cfg selects and describes them. It needs no server.
func List(cfg Config) ([]Scenario, error) {
	plan, err := suite.Select(builtin, cfg.internal())
	if err != nil {
		return nil, err
	}
	list := make([]Scenario, len(plan.Selected))
	for i, s := range plan.Selected {
		list[i] = Scenario{Name: s.Name, Suite: s.Suite, Summary: s.Summary, Rules: s.Rules}
		for _, need := range s.Needs {
			list[i].Needs = append(list[i].Needs, need.String())
		}
	}
	return list, nil
}
