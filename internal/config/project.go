package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/mcpconform/mcpconform/internal/target/detect"
	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// ProjectFile is the name of the project file that is read unasked.
const ProjectFile = "mcpconform.yaml"

const projectVersion = 1

// projectFile is a project file as it is written. docs/mcpconform.schema.json describes the same keys.
type projectFile struct {
	profile.Profile `yaml:",inline"` // it has the keys version, env and server

	Command words
	URL     string
	Headers map[string]string
	Config  string

	ClientEnv bool `yaml:"client-env"`

	Access     `yaml:",inline"`
	Identities map[string]identityKeys

	Scenarios words
	Golden    string
	Baseline  string
	Lock      string
	Named     string `yaml:"profile"`

	Revision        string
	Call            words
	CallReadOnly    bool `yaml:"call-read-only"`
	Strict          bool
	RequireCoverage bool `yaml:"require-coverage"`
	Client          words
	MaxToolTokens   int `yaml:"max-tool-tokens"`
	Timeout         time.Duration
	StartTimeout    time.Duration `yaml:"start-timeout"`
	Parallel        int
}

// words is a list, of which a single item may be written without brackets.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		item = cmp.Or(item.Alias, item)
		if item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: want a list of words; put one that has a colon or brackets in quotes", item.Line)
		}
		*w = append(*w, item.Value)
	}
	return nil
}

// Project is what a project file says beyond what a flag could.
type Project struct {
	File      string   // "" if there is none
	Dir       string   // its folder
	Scenarios []string // files and folders
	Lock      string

	config     string // the client's file that it names
	env        map[string]string
	identities map[string]identityKeys
	profile    *profile.Profile // nil unless the file has keys of one
	ownsServer bool             // no flag names another
}

// findProject returns the project file that a configuration means, or "".
func (c *Config) findProject() (string, error) {
	if c.Project != "" {
		if info, err := os.Stat(c.Project); err == nil && info.IsDir() {
			return ProjectIn(c.Project)
		}
		return c.Project, nil
	}
	if c.namesServer() {
		return "", nil
	}
	name, err := ProjectIn(".")
	if _, absent := os.Lstat(name); absent != nil {
		return "", err
	}
	return name, nil
}

// ProjectIn returns the project file that a folder has, or else the one that it would have.
func ProjectIn(dir string) (string, error) {
	usual := filepath.Join(dir, ProjectFile)
	found := slices.DeleteFunc([]string{usual, filepath.Join(dir, "mcpconform.yml")}, func(name string) bool {
		_, err := os.Lstat(name)
		return err != nil
	})
	switch len(found) {
	case 0:
		return usual, nil
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("both %s and %s are here; remove one, or choose with --project", found[0], found[1])
}

// applyProject fills in, from the project file, what c leaves open.
func (c *Config) applyProject(builtin fs.FS) (Project, error) {
	name, err := c.findProject()
	if name == "" {
		return Project{}, err
	}
	data, err := textfile.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return Project{}, fmt.Errorf("there is no project file %s; conformance init writes one", name)
	}
	if err != nil {
		return Project{}, err
	}
	p := Project{File: name, Dir: filepath.Dir(name), ownsServer: !c.namesServer()}
	if err := p.read(data, c, builtin); err != nil {
		return Project{}, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

func (p *Project) read(data []byte, c *Config, builtin fs.FS) error {
	var file projectFile
	if err := textfile.DecodeYAML(data, projectVersion, &file); err != nil {
		return err
	}
	if err := p.check(&file); err != nil {
		return err
	}
	for _, path := range file.Scenarios {
		p.Scenarios = append(p.Scenarios, p.path(path))
	}
	p.Lock = p.path(file.Lock)
	p.config = file.Config
	p.env = file.Env
	file.joinArguments()
	if err := p.fillAccess(&file, c); err != nil {
		return err
	}
	p.fillServer(&file, c)
	p.fillOptions(&file, c)
	if c.Profile != "" || c.isOff("profile") {
		return nil
	}
	return p.fillProfile(&file, c, builtin)
}

// isProfile reports whether the file is its own profile. Its env alone does not make it one,
// since a profile also keeps the runner from choosing or suggesting another.
func (f *projectFile) isProfile() bool {
	return len(f.Suites)+len(f.Args)+len(f.Files)+len(f.Setup)+len(f.Tools)+len(f.Roles)+len(f.Claims) > 0 ||
		f.Shared || f.Dir+f.JQ+f.Languages != "" || slices.ContainsFunc(slices.Collect(maps.Values(f.Env)), profile.NeedsProfile)
}

// joinArguments takes args for the rest of the command, as in a client's file, unless they belong to a profile.
func (f *projectFile) joinArguments() {
	args := f.Args
	f.Args = nil
	if len(f.Command) == 0 || f.isProfile() || slices.ContainsFunc(args, profile.NeedsProfile) {
		f.Args = args
		return
	}
	f.Command = slices.Concat(f.Command, args)
}

func (p *Project) check(file *projectFile) error {
	hasServer := len(file.Command) > 0 || file.URL != ""
	switch {
	case p.ownsServer && !hasServer && file.Config == "":
		return errors.New("it names no server; add command, url or config")
	case hasServer && file.Config != "":
		return errors.New("config says how to reach the server; leave out command and url")
	case len(file.Headers) > 0 && len(file.Command) > 0 && file.URL == "":
		return errors.New("headers need a url: stdio has no headers")
	case slices.Contains(file.Scenarios, ""):
		return errors.New("scenarios has an empty item")
	case isSwitch(file.Lock) || isSwitch(file.Baseline):
		return errors.New("lock and baseline name files, as in lock: mcp.lock.json; leave out the key to have none")
	case len(file.Command) > 0 && p.holdsArguments(file.Command[0]):
		return errors.New("command is a list with one item for each word, such as [node, server.js]")
	}
	for name := range file.Env {
		if name == "" || strings.ContainsAny(name, "= ") {
			return errors.New("env has a key that is no variable's name; write NAME: value")
		}
	}
	given := Config{
		Revision: file.Revision, Call: file.Call, Timeout: file.Timeout, StartTimeout: file.StartTimeout, Parallel: file.Parallel,
		Clients: file.Client, MaxToolTokens: file.MaxToolTokens,
	}
	return given.check()
}

func isSwitch(value string) bool {
	return slices.Contains([]string{"true", "false", "yes", "no", "on", "off"}, strings.ToLower(value))
}

// holdsArguments reports whether the first word of a command is really several.
func (p *Project) holdsArguments(program string) bool {
	_, notOnPath := exec.LookPath(program)
	_, notAFile := os.Stat(p.path(program))
	return strings.Contains(program, " ") && notOnPath != nil && notAFile != nil
}

// path returns a path of the file as it is seen from the current folder.
func (p *Project) path(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, filepath.FromSlash(path))
}

func (p *Project) fillServer(file *projectFile, c *Config) {
	if p.ownsServer {
		c.Command = file.Command
		c.URL = file.URL
		c.ConfigFile = file.Config
	}
	if p.ownsServer && !strings.HasPrefix(file.Config, "~") {
		c.ConfigFile = p.path(file.Config)
	}
	if p.ownsServer && file.Config != "" {
		c.Server = cmp.Or(c.Server, file.Server)
	}
	if !p.ownsServer && c.URL == "" && c.Handler == nil {
		return // the server that was named instead has no headers
	}
	var headers []string
	for _, name := range slices.Sorted(maps.Keys(file.Headers)) {
		replaces := func(header string) bool { return strings.HasPrefix(strings.ToLower(header), strings.ToLower(name)+":") }
		if !slices.ContainsFunc(c.Header, replaces) {
			headers = append(headers, name+": "+file.Headers[name])
		}
	}
	c.Header = append(headers, c.Header...)
}

func (p *Project) fillOptions(file *projectFile, c *Config) {
	// A part of the scenarios is not meant to call every tool.
	isWhole := len(c.Paths) == 0 && len(c.Suites) == 0 && c.Run == "" && c.Shard == "" && (c.Revision == "" || c.Revision == detect.AllRevisions)
	fill(c, "revision", &c.Revision, file.Revision)
	fill(c, "golden", &c.Golden, p.path(cmp.Or(file.Golden, DefaultGolden)))
	fill(c, "baseline", &c.Baseline, p.path(file.Baseline))
	fill(c, "call-read-only", &c.CallReadOnly, file.CallReadOnly)
	fill(c, "client-env", &c.ClientEnv, file.ClientEnv)
	fill(c, "strict", &c.Strict, file.Strict)
	fill(c, "timeout", &c.Timeout, file.Timeout)
	fill(c, "start-timeout", &c.StartTimeout, file.StartTimeout)
	fill(c, "parallel", &c.Parallel, file.Parallel)
	fill(c, "require-coverage", &c.RequireCoverage, file.RequireCoverage && isWhole)
	fill(c, "max-tool-tokens", &c.MaxToolTokens, file.MaxToolTokens)
	if len(c.Clients) == 0 && !c.isOff("client") {
		c.Clients = file.Client
	}
	if len(c.Call) == 0 && !c.isOff("call") {
		c.Call = file.Call
	}
}

func (c *Config) isOff(flag string) bool {
	_, off := c.Off[flag]
	return off
}

// fill gives an option the file's value, unless its flag was given.
func fill[T comparable](c *Config, flag string, option *T, value T) {
	if !c.isOff(flag) {
		*option = cmp.Or(*option, value)
	}
}

// fillProfile takes the profile that the file names, or is.
func (p *Project) fillProfile(file *projectFile, c *Config, builtin fs.FS) error {
	own := &file.Profile
	switch isProfile := file.isProfile(); {
	case isProfile && file.Named != "":
		return errors.New("it names a profile and also has keys of one, such as roles; move those into the profile")
	case isProfile:
		own.Name = p.File
		if !strings.HasPrefix(own.Dir, "$") {
			own.Dir = p.path(own.Dir)
		}
		p.profile = own
		return own.Prepare(builtin)
	case slices.Contains(profile.Names(builtin), file.Named):
		c.Profile = file.Named
	default:
		c.Profile = p.path(file.Named)
	}
	return nil
}
