- id: scenario.expect
  level: EXPECT
  asks: The server does what the scenario expects.
- id: scenario.golden
  level: EXPECT
  asks: The result equals its golden file.
- id: runner.trouble
  level: ERROR
  asks: The runner could not judge this. It is not counted against the server.
