package role

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Unfit is the error for bindings that cannot do what a scenario needs, which is no fault of the server.
// Above all, arguments that the tool's own schema does not allow are never sent.
type Unfit struct{ Reason string }

func (u *Unfit) Error() string { return u.Reason }

// Arguments makes the tool's arguments. Members that come out null are left out.
func (op *Operation) Arguments(ctx context.Context, given jq.Vars) (jsonval.Object, error) {
	// Without its id, a call that deletes or stops one thing might mean all.
	if (op.name == "remove" || op.name == "stop") && op.Takes("handle") && given["handle"] == nil {
		return nil, &Unfit{fmt.Sprintf("roles.%s needs $handle, but no id was found in the reply before it; give that operation a handle", op.Name())}
	}
	vars := withDefaults(given, jq.Vars{"seconds": op.kind.seconds, "dir": given["WORK"]})
	// A schema may require what a scenario leaves open, or have another type for an id than the reply had.
	attempts := []jq.Vars{vars, retyped(vars)}
	for _, fallback := range []jq.Vars{{"offset": 0, "page": 1}, {"limit": 50}, {"limit": 10}, {"cursor": ""}} {
		last := withDefaults(attempts[len(attempts)-2], fallback)
		if fallback["limit"] != nil && given["limit"] == nil {
			last["limit"] = fallback["limit"]
		}
		attempts = append(attempts, last, retyped(last))
	}
	var first error
	for _, attempt := range attempts {
		args, err := op.tryArguments(ctx, attempt)
		if err == nil {
			return args, nil
		}
		if first == nil || IsUnfit(err) && !IsUnfit(first) {
			first = err
		}
	}
	return nil, first
}

// IsUnfit reports whether err is an [Unfit].
func IsUnfit(err error) bool {
	_, unfit := errors.AsType[*Unfit](err)
	return unfit
}

func (op *Operation) tryArguments(ctx context.Context, vars jq.Vars) (jsonval.Object, error) {
	value, err := op.args.One(ctx, nil, vars)
	if err != nil {
		return nil, fmt.Errorf("the profile's roles.%s.args: %w", op.Name(), err)
	}
	args, isObject := withoutNulls(value).(jsonval.Object)
	if !isObject {
		return nil, fmt.Errorf("the profile's roles.%s.args gave %s; want an object", op.Name(), jsonval.Show(value))
	}
	if name := unlisted(op.Definition["inputSchema"], args); name != "" {
		return nil, &Unfit{fmt.Sprintf("roles.%s would send the argument %s, which the schema of %s lacks", op.Name(), name, op.Tool)}
	}
	if compiled := op.schema(); compiled != nil {
		decoded, _ := jsonval.Decode(jsonval.Encode(args)) // the validator does not know jq's own types of number
		if err := compiled.Validate(decoded); err != nil {
			return nil, &Unfit{fmt.Sprintf("the schema of %s does not allow what roles.%s would send: %v", op.Tool, op.Name(), err)}
		}
	}
	return args, nil
}

// unlisted returns the path of a member, at any depth, that the schema does not list, or "".
func unlisted(doc any, object jsonval.Object) string {
	if names := schema.Unlisted(doc, object); len(names) > 0 {
		return names[0]
	}
	for _, name := range jsonval.SortedKeys(object) {
		inner := jsonval.Map(doc, "properties", name)
		isOpen := jsonval.Has(inner, "additionalProperties") && inner["additionalProperties"] != false
		if path := unlisted(inner, jsonval.Map(object[name])); path != "" && !isOpen {
			return name + "." + path
		}
	}
	return ""
}

func withDefaults(vars, defaults jq.Vars) jq.Vars {
	all := maps.Clone(defaults)
	for name, value := range vars {
		if value != nil {
			all[name] = value
		}
	}
	return all
}

// retyped turns a handle or a cursor that is a number into text, and the other way round.
func retyped(vars jq.Vars) jq.Vars {
	vars = maps.Clone(vars)
	for _, name := range []string{"handle", "cursor"} {
		text, isText := vars[name].(string)
		if n, err := strconv.Atoi(text); isText && err == nil {
			vars[name] = n
		} else if _, isNumber := jsonval.Float(vars[name]); isNumber {
			vars[name] = jsonval.Key(vars[name])
		}
	}
	return vars
}

func withoutNulls(v any) any {
	switch v := v.(type) {
	case jsonval.Object:
		kept := jsonval.Object{}
		for name, member := range v {
			if member != nil {
				kept[name] = withoutNulls(member)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(v))
		for i, item := range v {
			kept[i] = withoutNulls(item)
		}
		return kept
	}
	return v
}

// Carrier returns the argument in which a variable is sent as it is. It has no name if there is none.
func (op *Operation) Carrier(ctx context.Context, variable string) schema.Property {
	const sign = 987654321
	vars := jq.Vars{"WORK": "", "DATA": ""}
	for _, name := range op.kind.variables() {
		vars[name] = ""
	}
	maps.Copy(vars, jq.Vars{"seconds": 1, "limit": 1, "offset": 1, "page": 1})
	vars[variable] = sign
	args, _ := op.args.One(ctx, nil, vars) // a program that fails on these has no such argument
	for _, p := range schema.Properties(op.Definition["inputSchema"]) {
		if fmt.Sprint(jsonval.Get(args, p.Path...)) == strconv.Itoa(sign) {
			return p
		}
	}
	return schema.Property{}
}

var nameOfTime = regexp.MustCompile(`(?i:time|wait|delay|second|milli)|(_ms|[a-z]Ms)$`)

// limits returns the whole numbers that a call has as arguments, also by the defaults in the tool's schema, apart from times.
// Any of them may be a limit that the client knows of, whether the binding calls it so or not.
func (op *Operation) limits(ctx context.Context, vars jq.Vars) (numbers []int) {
	args, _ := op.Arguments(ctx, vars) // a call that is not sent has only the defaults
	for _, p := range schema.Properties(op.Definition["inputSchema"]) {
		n, isNumber := jsonval.Int(args, p.Path...)
		if !isNumber {
			n, isNumber = jsonval.Int(p.Schema, "default")
		}
		if isNumber && n > 1 && !nameOfTime.MatchString(p.Name()) {
			numbers = append(numbers, int(n))
		}
	}
	return numbers
}
