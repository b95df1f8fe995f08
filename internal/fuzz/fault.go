package fuzz

import (
	"regexp"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/target/session"
)

// Fault is something that the judge saw.
type Fault struct {
	session.Finding
	Hang bool // a wait for a reply ran out
	Late bool // the call had its reply, and the request after it did not
}

var (
	alarming = regexp.MustCompile(`(?m)^.*(panic|fatal|Error\b|Exception\b).*$`)
	variable = regexp.MustCompile(`"[^"]*"|'[^']*'|[^A-Za-z ]`)
)

// tellingWords is how much of a server's last complaint identifies a crash. Later words tend to quote the input.
const tellingWords = 5

// symptom is the same for faults that look alike from outside.
func (f Fault) symptom() string {
	switch {
	case f.Hang:
		return "hang"
	case f.Rule.ID == spec.RuleResponse:
		return "crash" // whichever request it cut off
	}
	return f.Rule.ID + " " + f.Cause
}

// cause also tells crashes apart, by the server's last complaint.
func (f Fault) cause() string {
	complaints := alarming.FindAllString(f.Stderr, -1)
	if f.symptom() != "crash" || len(complaints) == 0 {
		return f.symptom()
	}
	words := strings.Fields(variable.ReplaceAllString(complaints[len(complaints)-1], " "))
	return "crash " + strings.Join(words[:min(len(words), tellingWords)], " ")
}
