// What the authorization servers in this folder share. The test passes its settings as one JSON argument.
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:https";

export const settings = JSON.parse(process.argv[2]);

// record notes a secret, so that the test can look for it in the runner's output.
// For a token, grant is the grant type, which the client, scope and resource may follow.
export function record(kind, value, grant) {
  if (value) {
    appendFileSync(settings.record, JSON.stringify({ kind, value, grant }) + "\n");
  }
  return value;
}

// listen serves HTTPS on a free port of loopback, and prints the origin. newHandler is given that origin.
export function listen(newHandler) {
  const server = createServer({ cert: readFileSync(settings.cert), key: readFileSync(settings.key) });
  server.listen(0, "127.0.0.1", () => {
    const origin = `https://127.0.0.1:${server.address().port}`;
    server.on("request", newHandler(origin));
    console.log(origin);
  });
}

// At the end of a page, this fills in and sends its form as a user would. The browser's User-Agent is the user's name.
export const submitForm = `<script>
  const form = document.forms[0];
  for (const field of form.querySelectorAll("input[required]")) field.value = navigator.userAgent;
  form.querySelector("button").click();
</script>`;
