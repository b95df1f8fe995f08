version: 1
known:
  - rule: meta.notification
    scenario: protocol/discovery/stateless
    reason: The SDK's serveStdio turns to the legacy era after a notification without _meta.
  - rule: discover.unsupported-version
    scenario: protocol/discovery/unsupported-version
    reason: The SDK's serveStdio checks the version only of the first request.
