package script

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mcpconform/mcpconform/internal/target/profile"
	"github.com/mcpconform/mcpconform/internal/target/session"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func standInCommand() *command {
	return &command{
		name: "standin", params: []param{arg("JQ", program)}, passive: true,
		doc: "Say what the [stand-in CLI](#the-stand-in-cli) does from now on. The scenario is skipped unless the server was started with it.",
		run: func(s *state, in invocation) error {
			standIn, err := s.standIn()
			if err != nil {
				return err
			}
			plan, err := s.eval(in.get("JQ"))
			if err != nil {
				return err
			}
			if err := standIn.SetPlan(jsonval.Encode(plan)); err != nil {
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
			return s.watch(in, "the server's runs of the CLI", s.readRuns)
		},
	}
}

func (s *state) standIn() (*profile.StandIn, error) {
	standIn := profile.StandInOf(s.session.Server, session.DataDir(s.work))
	if standIn == nil {
		return nil, skip("the server was not started with the stand-in CLI, which takes -- COMMAND and a profile with $CLI")
	}
	return standIn, nil
}

func (s *state) readRuns() error {
	standIn, err := s.standIn()
	if err != nil {
		return err
	}
	runs, err := standIn.Runs()
	if err != nil {
		return err
	}
	text, encodeErr := json.Marshal(runs)
	value, err := jsonval.Decode(text)
	s.setResult(value)
	s.sent, s.received = nil, nil
	return errors.Join(encodeErr, err)
}
