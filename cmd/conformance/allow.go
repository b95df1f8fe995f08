package main

import (
	"encoding/csv"
	"strings"
)

// callFlag is the value of --call: names with commas between them, of which
// the last may be followed by = and its arguments as a JSON object.
type callFlag struct{ entries *[]string }

func (f callFlag) Set(value string) error {
	if value == "" {
		return nil
	}
	list, rest, hasArguments := strings.Cut(value, "={")
	names, err := csv.NewReader(strings.NewReader(list)).Read()
	if err != nil {
		return err
	}
	if hasArguments {
		names[len(names)-1] += "={" + rest
	}
	*f.entries = append(*f.entries, names...)
	return nil
}

func (f callFlag) String() string { return strings.Join(*f.entries, ",") }

func (callFlag) Type() string { return "strings" }
