// Package config checks what the user has asked for, and makes of it what a
// command needs: the server to reach, its secrets, its profile, and the command
// line that repeats a result.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/detect"
)

// Defaults.
const (
	DefaultTimeout      = 10 * time.Second
	DefaultStartTimeout = 60 * time.Second
	DefaultGolden       = "golden"
)

const maxParallel = 64

// Config is mcpconform.Config, which documents the fields.
type Config struct {
	Command      []string
	URL          string
	Env          []string
	Header       []string
	ConfigFile   string
	Server       string
	Paths        []string
	Suites       []string
	Run          string
	Shard        string
	Revision     string
	Profile      string
	Golden       string
	Update       bool
	Baseline     string
	Strict       bool
	Call         []string
	CallReadOnly bool
	Timeout      time.Duration
	StartTimeout time.Duration
	Parallel     int
	Progress     io.Writer
}

// check fills in the defaults and refuses values that cannot be meant.
func (c *Config) check() error {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.StartTimeout = cmp.Or(c.StartTimeout, DefaultStartTimeout)
	switch rev := spec.Revision(c.Revision); {
	case c.Timeout < 0 || c.StartTimeout < 0:
		return errors.New("a timeout cannot be negative")
	case c.Parallel < 0 || c.Parallel > maxParallel:
		return fmt.Errorf("--parallel is %d; want 1 to %d", c.Parallel, maxParallel)
	case rev != "" && rev != detect.AllRevisions && !rev.Known():
		return fmt.Errorf("unknown revision %q; want all or one of %v", rev, spec.Revisions())
	case c.ConfigFile == "" && c.Server != "":
		return errors.New("--server names an entry of a file; give --config FILE too")
	case c.ConfigFile != "" && (c.URL != "" || len(c.Command) > 0):
		return errors.New("--config says how to reach the server; leave out --url and -- COMMAND")
	}
	return c.checkCalls()
}
