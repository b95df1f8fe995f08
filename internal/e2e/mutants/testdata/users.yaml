version: 1
identities:
  bob:
    oauth-client-id: bob
    oauth-client-secret: ${MCPCONFORM_OAUTH_CLIENT_SECRET}
