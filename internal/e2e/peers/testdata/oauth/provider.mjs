// An OpenID provider on oidc-provider, which gives short-lived JWT access tokens for any resource.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import Provider from "oidc-provider";
import { listen, record, settings, submitForm } from "./fixture.mjs";

const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const hour = 3600;

const configuration = {
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomUUID()] },
  clientDefaults: { id_token_signed_response_alg: "ES256" },
  clients: Object.entries(settings.clients).map(([id, secret]) => ({
    client_id: id,
    client_secret: record("client_secret", secret),
    grant_types: ["client_credentials"],
    response_types: [],
    redirect_uris: [],
  })),
  ttl: { AccessToken: settings.seconds, ClientCredentials: settings.seconds, RefreshToken: hour, Grant: hour, Interaction: hour, Session: hour },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  features: {
    clientCredentials: { enabled: true },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: (_, audience) => ({ audience, scope: "mcp", accessTokenFormat: "jwt", jwt: { sign: { alg: "ES256" } } }),
    },
  },
};

listen((origin) => {
  const provider = new Provider(origin, configuration);
  provider.on("authorization_code.saved", (code) => record("code", code.jti));
  provider.use(async (ctx, next) => {
    await next();
    const { route, params } = ctx.oidc ?? {};
    const grant = [params?.grant_type, ctx.oidc?.client?.clientId, params?.scope, params?.resource].join(" ");
    for (const kind of ["access_token", "refresh_token", "id_token", "client_secret", "registration_access_token"]) {
      record(kind, ctx.body?.[kind], grant);
    }
    record("code_verifier", params?.code_verifier);
    if (route === "revocation" && ctx.status === 200) {
      record("revoked", params.token);
    }
    if (route === "interaction") {
      // The provider's own pages, but without their font from another site.
      ctx.set("Content-Security-Policy", "default-src 'unsafe-inline'");
      ctx.body += submitForm;
    }
  });
  return provider.callback();
});
