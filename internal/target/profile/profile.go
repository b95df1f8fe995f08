// Package profile adapts scenarios to one server: how to isolate it, what it
// calls its tools and arguments, and how to read its replies.
package profile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const (
	formatVersion = 1
	folder        = "fixtures/profiles"
	suitesFolder  = "testdata/scripts"
)

// Reference is the name of the only profile that is chosen without being asked for.
const Reference = "reference"

// Profile is a profile file. A nil *Profile adapts nothing.
type Profile struct {
	Name    string `yaml:"-"`
	Version int
	Server  string   // the serverInfo.name that it is written for
	Suites  []string // the behaviour suites that the server takes part in
	Shared  bool     // one server process may serve every scenario
	Dir     string   // where the server starts
	Env     map[string]string
	Args    []string          // added to the end of the server's command
	Files   map[string]string // made under $DATA before the server starts
	Setup   []string          // a command to run before the server starts
	JQ      string            // functions for the tools' Data
	Tools   map[string]*Tool  // by the name that scenarios use

	Roles  role.Bindings
	Claims []string // the qualities that the server must have

	// Languages is jq that makes, from the server's tools, the names of the languages that it indexes.
	Languages string
	languages *jq.Program

	installing sync.Mutex // servers start side by side, and share one copy of the stand-in
}

// Tool adapts one tool.
type Tool struct {
	Name  string
	Args  map[string]string // from the scenarios' names to the server's
	Takes []string          // arguments that the server ought to take, even if its schema lacks them
	Data  string            // jq that makes .data from a result

	data *jq.Program
}

// Load returns the built-in profile with that name, or else reads it as a file.
func Load(builtin fs.FS, name string) (*Profile, error) {
	data, err := fs.ReadFile(builtin, path.Join(folder, name+".yaml"))
	if err != nil {
		data, err = textfile.Read(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("profile %q is neither a file nor one of %s", name, strings.Join(Names(builtin), ", "))
	}
	if err != nil {
		return nil, fmt.Errorf("profile: %w", err)
	}
	p := &Profile{Name: name}
	err = textfile.DecodeYAML(data, formatVersion, p)
	if err == nil {
		err = p.Prepare(builtin)
	}
	if err != nil {
		return nil, fmt.Errorf("profile %s: %w", name, err)
	}
	return p, nil
}

// checkSuites catches a typo, which would otherwise only skip a suite.
func (p *Profile) checkSuites(builtin fs.FS) error {
	entries, err := fs.ReadDir(builtin, suitesFolder)
	if err != nil {
		return err
	}
	var suites []string
	for _, entry := range entries {
		suites = append(suites, entry.Name())
	}
	for _, name := range p.Suites {
		if !slices.Contains(suites, name) {
			return fmt.Errorf("unknown suite %q; there are %s", name, strings.Join(suites, ", "))
		}
	}
	return nil
}

// For returns the built-in profile written for a server, or nil.
func For(builtin fs.FS, server string) *Profile {
	for _, name := range Names(builtin) {
		if p, err := Load(builtin, name); err == nil && p.Server == server {
			return p
		}
	}
	return nil
}

// Names lists the built-in profiles.
func Names(builtin fs.FS) []string {
	files, _ := fs.Glob(builtin, folder+"/*.yaml")
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".yaml")
	}
	return files
}

// Prepare checks a profile that has been decoded, and compiles its jq.
func (p *Profile) Prepare(builtin fs.FS) error {
	for name := range p.Files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("files: %q must be a relative path that stays inside $DATA", name)
		}
	}
	if err := p.Roles.Compile(p.JQ + "\n"); err != nil {
		return err
	}
	if p.Languages != "" {
		var err error
		p.languages, err = jq.Compile(p.JQ+"\n", p.Languages, nil)
		if err != nil {
			return fmt.Errorf("languages: %w", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Tools)) {
		tool := p.Tools[name]
		if tool == nil {
			return fmt.Errorf("tools.%s is empty; give it a name, args or data", name)
		}
		if tool.Data == "" {
			continue
		}
		var err error
		tool.data, err = jq.Compile(p.JQ+"\n", tool.Data, jq.Vars{"args": nil})
		if err != nil {
			return fmt.Errorf("tools.%s.data: %w", name, err)
		}
	}
	return p.checkSuites(builtin)
}

func (p *Profile) tool(name string) *Tool {
	if p == nil || p.Tools[name] == nil {
		return &Tool{}
	}
	return p.Tools[name]
}

// Indexed names the languages that a server with these tools indexes, or gives nil if the profile does not say.
func (p *Profile) Indexed(ctx context.Context, tools []any) ([]string, error) {
	if p == nil || p.languages == nil {
		return nil, nil
	}
	outputs, err := p.languages.All(ctx, tools, nil)
	if err != nil {
		return nil, fmt.Errorf("profile %s: languages: %w", p.Name, err)
	}
	var names []string
	for _, output := range outputs {
		name, isString := output.(string)
		if !isString {
			return nil, fmt.Errorf("profile %s: languages gave %s; want a string for each", p.Name, jsonval.Show(output))
		}
		names = append(names, name)
	}
	return names, nil
}

// ToolName returns what the server calls a tool.
func (p *Profile) ToolName(name string) string {
	if renamed := p.tool(name).Name; renamed != "" {
		return renamed
	}
	return name
}

// Arguments returns args under the names that the server uses.
func (p *Profile) Arguments(tool string, args any) any {
	given, isObject := args.(jsonval.Object)
	if !isObject {
		return args
	}
	renamed := jsonval.Object{}
	for name, value := range given {
		if theirs := p.tool(tool).Args[name]; theirs != "" {
			name = theirs
		}
		renamed[name] = value
	}
	return renamed
}

// OughtToTake reports whether scenarios may send a tool an argument, under the server's name for it, that its schema lacks.
func (p *Profile) OughtToTake(tool, argument string) bool {
	t := p.tool(tool)
	return slices.ContainsFunc(t.Takes, func(name string) bool { return name == argument || t.Args[name] == argument })
}

// IsClaim reports whether a claim names the quality that a scenario, such as ranking/any/stems, is about.
func IsClaim(claim, scenario string) bool {
	return claim == scenario || claim == path.Base(scenario) || claim == strings.Replace(scenario, "/any/", "/", 1)
}

// HasClaim reports whether the profile claims the quality that a scenario is about.
func (p *Profile) HasClaim(scenario string) bool {
	return p != nil && slices.ContainsFunc(p.Claims, func(claim string) bool { return IsClaim(claim, scenario) })
}

// Data returns the .data of a tool's result, which has .text and any .data that
// the runner found by itself.
func (p *Profile) Data(ctx context.Context, tool string, args any, result jsonval.Object) (any, error) {
	program := p.tool(tool).data
	if program == nil {
		return result["data"], nil
	}
	data, err := program.One(ctx, result, jq.Vars{"args": args})
	if err == nil && data == nil {
		err = errors.New("its jq gave null")
	}
	if err != nil {
		return nil, fmt.Errorf("profile %s cannot read the reply of %s: %w", p.Name, tool, err)
	}
	return data, nil
}
