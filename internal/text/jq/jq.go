// Package jq runs the jq programs in scenarios and profiles, within limits.
package jq

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"
)

// Limits on one run of a program.
const (
	maxOutputs = 1_000_000
	maxTime    = 30 * time.Second
)

// Vars are a program's variables, named without the dollar sign.
type Vars map[string]any

// Program is a compiled jq program. It is safe for concurrent use.
type Program struct {
	code  *gojq.Code
	names []string
}

// Prelude holds functions that programs may use. It is safe for concurrent use.
type Prelude struct {
	defs    []*gojq.FuncDef
	sources []string
	err     error
}

// NewPrelude parses a series of definitions. Compile returns any error in them.
func NewPrelude(text string) *Prelude {
	query, err := gojq.Parse(text + " .")
	if err != nil {
		return &Prelude{err: err}
	}
	p := &Prelude{defs: query.FuncDefs}
	for _, def := range p.defs {
		p.sources = append(p.sources, def.String())
	}
	return p
}

// usedBy returns the definitions that src may call, since all of them are slow to compile.
func (pre *Prelude) usedBy(src string) (used []*gojq.FuncDef) {
	for i, def := range slices.Backward(pre.defs) { // each can call only those before it
		if strings.Contains(src, def.Name) {
			used = append(used, def)
			src += pre.sources[i]
		}
	}
	slices.Reverse(used)
	return used
}

// Compile compiles src, which may use the variables in vars and the functions
// that prelude defines.
func Compile(prelude, src string, vars Vars) (*Program, error) {
	return NewPrelude(prelude).Compile(src, vars)
}

// Compile compiles src, which may use the variables in vars.
func (pre *Prelude) Compile(src string, vars Vars) (*Program, error) {
	if pre.err != nil {
		return nil, pre.err
	}
	query, err := gojq.Parse(src)
	if err != nil {
		return nil, err
	}
	query.FuncDefs = append(pre.usedBy(src), query.FuncDefs...)
	p := &Program{names: slices.Sorted(maps.Keys(vars))}
	declared := make([]string, len(p.names))
	for i, name := range p.names {
		declared[i] = "$" + name
	}
	p.code, err = gojq.Compile(query, gojq.WithVariables(declared))
	if err != nil {
		return nil, err
	}
	return p, nil
}

// All returns every output of the program.
func (p *Program) All(ctx context.Context, input any, vars Vars) ([]any, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("still running after %v", maxTime))
	defer cancel()
	values := make([]any, len(p.names))
	for i, name := range p.names {
		values[i] = vars[name]
	}
	outputs := []any{}
	for iter := p.code.RunWithContext(ctx, input, values...); ; {
		v, ok := iter.Next()
		if !ok {
			return outputs, nil
		}
		if err, failed := v.(error); failed {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			return nil, err
		}
		outputs = append(outputs, v)
		if len(outputs) > maxOutputs {
			return nil, fmt.Errorf("more than %d outputs", maxOutputs)
		}
	}
}

// One returns the program's only output.
func (p *Program) One(ctx context.Context, input any, vars Vars) (any, error) {
	outputs, err := p.All(ctx, input, vars)
	switch {
	case err != nil:
		return nil, err
	case len(outputs) == 0:
		return nil, errors.New("no output; want exactly one")
	case len(outputs) > 1:
		return nil, fmt.Errorf("%d outputs; want exactly one (put [ ] around it for an array)", len(outputs))
	}
	return outputs[0], nil
}
