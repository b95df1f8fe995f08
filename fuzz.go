package mcpconform

import (
	"context"

	"github.com/mcpconform/mcpconform/internal/fuzz"
)

// FuzzOptions are what Fuzz needs beside a Config.
type FuzzOptions struct {
	Seed  uint64 // the same seed gives a tool the same calls
	Count int    // calls for each tool; 100 by default
	Dir   string // where findings are saved as scenarios; "scenarios/fuzz" by default
}

// Fuzz calls the tools that cfg.Call and cfg.CallReadOnly allow, with valid and
// nearly valid arguments. The report has one result for each tool. It and the
// error are as those of Run, and the fields of cfg about scenarios are ignored.
func Fuzz(ctx context.Context, cfg Config, opts FuzzOptions) (*Report, error) {
	rep, err := fuzz.Run(ctx, builtin, cfg.internal(), fuzz.Options(opts))
	return publish(rep), err
}
