// Package try is conformance call, with which a user sees a server's tools and replies before writing a scenario.
package try

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/report"
	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
)

// Call calls a tool once, with the output of the jq program, if one is given, as its arguments. It returns
// the reply as JSON, or nil if none came, and a report of what the judge found.
func Call(ctx context.Context, settings *config.Settings, tool string, program ...string) ([]byte, *report.Report, error) {
	results := report.NewBuilder(settings)
	result := &report.Execution{Scenario: "call", Suite: "call", Repeat: config.Repeat{Command: slices.Concat([]string{"call", tool}, program)}}
	var reply any
	err := withServer(ctx, settings, func(launcher *session.Launcher, facts *session.Facts) (err error) {
		results.Running([]*session.Facts{facts})
		result.Revision = facts.Revision
		result.Transport = facts.Transport
		reply, result.Findings, err = call(ctx, launcher, facts, tool, strings.Join(program, ""))
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	results.Add(result)
	if jsonval.Get(reply, "isError") == true {
		results.Note("the tool reported an error, which a scenario expects with ! call")
	}
	rep := results.Finish(func(*report.Execution, session.Finding) *report.Excuse { return nil }, nil)
	if reply == nil {
		return nil, rep, nil
	}
	var out bytes.Buffer
	err = json.Indent(&out, jsonval.Encode(withoutRepeats(jsonval.Map(reply))), "", "  ")
	return []byte(settings.Secrets.Redact(out.String()) + "\n"), rep, err
}

// withServer finds out what the server offers in its newest revision, or in the one that is asked for.
func withServer(ctx context.Context, settings *config.Settings, use func(*session.Launcher, *session.Facts) error) error {
	launcher, err := settings.NewLauncher(ctx)
	if err != nil {
		return err
	}
	defer launcher.Close()
	facts, err := detect.WithTools(ctx, launcher, settings.Revision)
	if err == nil {
		err = use(launcher, facts)
	}
	return settings.Explain(ctx, err)
}

// call runs a scenario of one call, so that the reply is just what a scenario would see.
func call(ctx context.Context, launcher *session.Launcher, facts *session.Facts, tool, program string) (reply any, findings []session.Finding, err error) {
	if facts.Tools[launcher.Profile.ToolName(tool)] == nil {
		return nil, nil, fmt.Errorf("the server lists no tool %s%s", tool, suggest.Hint(tool, slices.Sorted(maps.Keys(facts.Tools))))
	}
	dir, err := launcher.NewDir()
	if err != nil {
		return nil, nil, err
	}
	arguments, err := argumentsOf(ctx, program, script.WorkIn(dir))
	if err != nil {
		return nil, nil, err
	}
	lines := fmt.Sprintf("connect\ncall -any %s %s\ngolden reply\n", script.Word(tool), script.Word(script.Literal(arguments)))
	scenario, err := script.Parse("call", "call", []byte(lines), script.Library{Rules: launcher.Rules})
	if err != nil {
		return nil, nil, err
	}
	outcome := scenario.Run(ctx, script.Env{
		Facts: facts, Dir: dir, Starts: launcher.Target.Starts(), Timeout: launcher.Timeout, Profile: launcher.Profile,
		Note: func(string) {},
		Golden: func(_ string, value any, _ []golden.Mask) error {
			if loose, ok := value.(golden.Loose); ok {
				reply = loose.Value
			}
			return nil
		},
		Connect: func(ctx context.Context, work string, _, env []string) (*session.Session, error) {
			return launcher.Connect(ctx, facts, work, env...)
		},
		Release: func(ctx context.Context, s *session.Session) { s.End(ctx) },
	})
	findings = session.Trim(outcome.Findings)
	for i := range findings {
		findings[i].Line = 0 // the user has not seen those lines
	}
	return reply, findings, nil
}

func argumentsOf(ctx context.Context, program, work string) (jsonval.Object, error) {
	if strings.TrimSpace(program) == "" {
		return jsonval.Object{}, nil
	}
	vars := jq.Vars{"WORK": work, "DATA": session.DataDir(work)}
	compiled, err := jq.Compile("", program, vars)
	var value any
	if err == nil {
		value, err = compiled.One(ctx, nil, vars)
	}
	if err != nil {
		return nil, fmt.Errorf(`the arguments are jq, such as '{name: "world"}': %w`, err)
	}
	arguments, isObject := value.(jsonval.Object)
	if !isObject {
		return nil, fmt.Errorf(`the arguments are %s; want an object, such as '{name: "world"}'`, jsonval.Show(value))
	}
	return arguments, nil
}

// withoutRepeats takes out what the scenario language adds to a result, unless it shows something new.
func withoutRepeats(result jsonval.Object) jsonval.Object {
	result = maps.Clone(result)
	delete(result, "text")
	if result["data"] == nil || jsonval.Key(result["data"]) == jsonval.Key(result["structuredContent"]) {
		delete(result, "data")
	}
	return result
}
