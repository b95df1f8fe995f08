version: 1
env: {UNIT: apples}
scenarios: [scenarios]
require-coverage: true
