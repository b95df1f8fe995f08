package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Load reads a JSON report.
func Load(name string) (File, error) {
	data, err := textfile.Read(name)
	if err != nil {
		return File{}, err
	}
	r, err := decode(data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	return File{name, r}, nil
}

func decode(data []byte) (*Report, error) {
	var head struct {
		FormatVersion int
		Results       json.RawMessage
	}
	err := json.Unmarshal(data, &head)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		return nil, fmt.Errorf("not JSON: %w; --json writes a report", err)
	}
	switch {
	case err != nil || head.FormatVersion < 1 || head.Results == nil:
		return nil, errors.New("not a report of conformance run or fuzz; --json writes one")
	case head.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("its format is version %d, and this runner reads up to %d; use a later one", head.FormatVersion, FormatVersion)
	}
	r := &Report{}
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fmt.Errorf("a damaged report: %w", err)
	}
	return r, r.check()
}

// check refuses what no run could have written, and what the writers therefore do not expect.
func (r *Report) check() error {
	var outcomes []Outcome
	labels := append([]string{r.Server.Transport}, r.Server.Revisions...)
	note := func(res Result, findings ...Finding) {
		labels = append(labels, res.Transport, res.Revision)
		for _, f := range findings {
			outcomes, labels = append(outcomes, f.Outcome), append(labels, f.Rule, f.Level, f.Asks)
		}
	}
	for _, res := range r.Results {
		outcomes = append(outcomes, res.Outcome)
		note(res, res.Findings...)
	}
	for _, v := range r.Clients {
		if !v.Works && len(v.Problems) == 0 {
			return fmt.Errorf("a damaged report: it does not say why %q does not work", v.Client)
		}
	}
	if s := r.Shard; s != nil {
		if s.Index < 1 || s.Index > s.Count || s.Count > MaxShards {
			return fmt.Errorf("a damaged report: there is no shard %d/%d", s.Index, s.Count)
		}
		for _, a := range s.Attempts {
			note(a.Result)
			for _, sighting := range a.Sightings {
				note(a.Result, sighting.First)
			}
		}
	}
	for _, outcome := range outcomes {
		if !slices.Contains([]Outcome{Pass, Fail, Warn, Skip, Known, Error}, outcome) {
			return fmt.Errorf("a damaged report: %q is no outcome", outcome)
		}
	}
	for _, label := range labels {
		if Plain(label) != label {
			return fmt.Errorf("a damaged report: %q is not plain text", label)
		}
	}
	return nil
}
