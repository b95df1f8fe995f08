package mcpconform_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/mcpconform/mcpconform"
)

// This prints each fault of a server, and exits as the conformance command would.
func ExampleRun() {
	report, err := mcpconform.Run(context.Background(), mcpconform.Config{Command: []string{"node", "server.js"}})
	if err != nil {
		log.Fatal(err) // the server could not be tested
	}
	for _, result := range report.Results {
		for _, finding := range result.Findings {
			if finding.Outcome == mcpconform.Fail {
				fmt.Printf("%s breaks %s: %s\n", result.Scenario, finding.Rule, finding.Message)
			}
		}
	}
	os.Exit(report.ExitCode())
}

func ExampleList() {
	scenarios, err := mcpconform.List(mcpconform.Config{Run: "^protocol/lifecycle/ping$"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scenarios[0].Suite, scenarios[0].Name)
	// Output: protocol protocol/lifecycle/ping
}
