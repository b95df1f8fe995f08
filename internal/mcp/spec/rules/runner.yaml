- id: scenario.expect
  level: EXPECT
  asks: The server does what the scenario expects.
- id: scenario.golden
  level: EXPECT
  asks: The result equals its golden file.
- id: scenario.mock
  level: EXPECT
  asks: Each request that the server sends to the scenario's mock has a route there.
- id: scenario.unlisted-tool
  level: DOUBT
  asks: A call that must fail names a tool that the server lists.
  why: If the name is misspelt, or the tool has been renamed or removed, the line passes whatever the server does.
- id: scenario.unused-answer
  level: DOUBT
  asks: The server asks for each answer that the scenario gives.
  why: A server that no longer asks, for example before it deletes something, would pass unnoticed.
- id: scenario.tool-listed
  level: EXPECT
  asks: Under --strict, the server lists the tools that a scenario of yours needs.
  why: The scenario would be skipped, so a tool that was renamed or removed would go unnoticed.
- id: coverage.tools
  level: EXPECT
  asks: Under --require-coverage, some scenario calls each listed tool.
- id: budget.tool-tokens
  level: EXPECT
  harm: edge
  asks: Under --max-tool-tokens, the list of tools costs a model no more than that.
  why: The list goes with every request to the model, and leaves less room for the user's own work.
- id: advice.description
  level: ADVICE
  link: server/tools#tool
  asks: A tool has a description.
  why: The model has only the name by which to tell when the tool is of use.
- id: advice.argument-description
  level: ADVICE
  link: server/tools#tool
  asks: Each argument of a tool has a description.
  why: The model has to guess its meaning, unit and format.
- id: advice.title
  level: ADVICE
  since: 2025-03-26
  link: server/tools#tool
  asks: A tool has a title, of its own or among its annotations.
  why: Clients show users its name instead, and some directories of servers want a title.
- id: advice.hints
  level: ADVICE
  since: 2025-03-26
  link: server/tools#tool
  asks: A tool has the annotation readOnlyHint or destructiveHint.
  why: Clients take it to be destructive, and ask the user before every call. Some directories of servers want the hints.
- id: lock.breaking
  level: EXPECT
  asks: The server still offers what its lock file holds.
  why: Clients and prompts that were written for the locked server stop working. If the change is meant, run conformance lock --update.
- id: lock.current
  level: DOUBT
  asks: The lock file holds what the server offers.
  why: What it lacks can later break unnoticed. --update takes the change in.
- id: runner.trouble
  level: ERROR
  asks: The runner could not judge this. It is not counted against the server.
