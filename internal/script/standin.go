package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/target/claudecli"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func standInCommand() *command {
	return &command{
		name: "standin", params: []param{arg("JQ", program)}, passive: true,
		doc: "Say what the [stand-in CLI](#the-stand-in-cli) does from now on. The scenario is skipped unless the server was started with it.",
		run: func(s *state, in invocation) error {
			folder, err := s.standIn()
			if err != nil {
				return err
			}
			plan, err := s.eval(in.get("JQ"))
			if err != nil {
				return err
			}
			if err := folder.SetPlan(jsonval.Encode(plan)); err != nil {
				return fmt.Errorf("standin: %w", err)
			}
			return nil
		},
	}
}

func runsCommand() *command {
	return &command{
		name: "runs", params: []param{optional("-until", program), optional("-timeout", duration)}, passive: true,
		doc: "`.` becomes the array of the stand-in CLI's runs, oldest first. With `-until` it waits for a condition on them, and fails after the timeout.",
		run: func(s *state, in invocation) error {
			for w := s.newWaiter(in); ; {
				if err := s.readRuns(); err != nil || !in.has("-until") {
					return err
				}
				if done, err := s.holds(in.get("-until")); done || err != nil {
					return err
				}
				if !w.pause() {
					return failf("the server's runs of the CLI: %s is still false after %v", in.get("-until"), w.patience)
				}
			}
		},
	}
}

func (s *state) standIn() (claudecli.Folder, error) {
	folder := claudecli.In(DataDir(s.work))
	if !s.session.Server.WasGiven(folder.Program()) {
		return "", skip("the server was not started with the stand-in CLI, which takes -- COMMAND and a profile with $CLI")
	}
	return folder, nil
}

func (s *state) readRuns() error {
	folder, err := s.standIn()
	if err != nil {
		return err
	}
	runs, err := folder.Runs()
	if err != nil {
		return err
	}
	type shown struct {
		claudecli.Run
		Inherited []string `json:"inherited"`
	}
	all := []shown{}
	for _, run := range runs {
		// What comes from the user's own environment differs by machine, and may be secret.
		inherited := []string{}
		for _, name := range slices.Sorted(maps.Keys(run.Env)) {
			own, isSet := os.LookupEnv(name)
			switch {
			case proc.IsTag(name):
				delete(run.Env, name)
			case name == "PATH" || isSet && own == run.Env[name] && !s.session.Server.Sets(name):
				inherited = append(inherited, name)
				delete(run.Env, name)
			}
		}
		all = append(all, shown{run, inherited})
	}
	text, encodeErr := json.Marshal(all)
	value, err := jsonval.Decode(text)
	s.setResult(value)
	s.sent, s.received = nil, nil
	return errors.Join(encodeErr, err)
}
