package profile

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/claudecli"
)

// usesStandIn reports whether the profile gives the server the stand-in CLI.
func (p *Profile) usesStandIn() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.Env)), func(value string) bool { return value == "$CLI" || value == "${CLI}" })
}

// installStandIn puts the stand-in in the data folder, and returns the PATH entry that leads to it.
func (p *Profile) installStandIn(folders Folders) (string, error) {
	p.installing.Lock()
	defer p.installing.Unlock()
	folder := claudecli.In(folders.Data)
	return "PATH=" + string(folder) + string(os.PathListSeparator) + os.Getenv("PATH"), folder.Install(folders.Scratch)
}

// StandIn is the stand-in CLI that one server was started with.
type StandIn struct {
	folder claudecli.Folder
	server *target.Server
}

// StandInOf returns the stand-in of the server whose data folder is data, or nil if it was given none.
func StandInOf(server *target.Server, data string) *StandIn {
	folder := claudecli.In(data)
	if !server.WasGiven(folder.Program()) {
		return nil
	}
	return &StandIn{folder: folder, server: server}
}

// SetPlan says, in JSON, what the stand-in does from now on.
func (s *StandIn) SetPlan(plan []byte) error { return s.folder.SetPlan(plan) }

// StandInRun is one run of the stand-in.
type StandInRun struct {
	claudecli.Run
	// Inherited names the variables that come from the user's own environment.
	// They are taken out of Env, since they differ by machine and may be secret.
	Inherited []string `json:"inherited"`
}

// Runs returns the stand-in's runs so far, oldest first.
func (s *StandIn) Runs() ([]StandInRun, error) {
	runs, err := s.folder.Runs()
	if err != nil {
		return nil, err
	}
	all := []StandInRun{}
	for _, run := range runs {
		inherited := []string{}
		for _, name := range slices.Sorted(maps.Keys(run.Env)) {
			own, isSet := os.LookupEnv(name)
			switch {
			case proc.IsTag(name):
				delete(run.Env, name)
			case strings.EqualFold(name, "PATH") || isSet && own == run.Env[name] && !s.server.Sets(name):
				inherited = append(inherited, name)
				delete(run.Env, name)
			}
		}
		all = append(all, StandInRun{run, inherited})
	}
	return all, nil
}
