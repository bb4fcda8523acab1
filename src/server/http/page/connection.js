// Calls to the server, with the bearer token if it wants one. Paths are relative, so a proxy may add a prefix.

import { $, ask } from "./dom.js";
import { inTab } from "./storage.js";

/** How long a call may take before the server is asked whether it is alive, and how long it has to say so. */
const PATIENCE_MS = 4000;

let token = inTab.get("token");
let asking = null;
/** The calls in progress, and the timer that checks on the server while there are any. */
let calls = 0;
let watchdog;

/** Calls that are refused together share one question. */
async function askForToken() {
  if (!asking) {
    $("#token").value = "";
    asking = ask($("#unlock"), () => $("#token").value.trim()).finally(() => (asking = null));
    if (token) $("#unlock .problem").textContent = "That token was not accepted.";
  }
  const answer = await asking;
  if (answer === undefined) throw new Error("this server needs its token");
  inTab.set("token", (token = answer));
}

/** A slow call is never given up, since it may yet change a list. The user is told if the server has gone silent. */
async function checkOnServer() {
  const isAlive = await fetch("health", { signal: AbortSignal.timeout(PATIENCE_MS) }).then(() => true, () => false);
  $("#silence").hidden = isAlive || calls === 0;
}

export function offline(error) {
  throw error.name === "AbortError" ? error : new Error("cannot reach Wrdler; check that it is still running");
}

async function send(path, { method = "GET", body, accept = "application/json", signal }) {
  const isJson = body && !(body instanceof Blob);
  for (;;) {
    const headers = { Accept: accept, ...(isJson && { "Content-Type": "application/json" }) };
    // A header holds bytes, so a token beyond ASCII is sent as its UTF-8.
    if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
    const response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body, signal }).catch(offline);
    if (response.ok) return response;
    const { status } = response;
    if (status !== 401) {
      const { error } = await response.json().catch(() => ({}));
      throw Object.assign(new Error(error ?? `the server answered with status ${status}`), { status });
    }
    await askForToken();
  }
}

/** Resolves to what `read` makes of the response. The error for a refusal has the response's `status`. */
export async function call(path, { read = (response) => response.json(), ...options } = {}) {
  if (calls++ === 0) watchdog = setInterval(checkOnServer, PATIENCE_MS);
  try {
    return await read(await send(path, options));
  } finally {
    if (--calls === 0) {
      clearInterval(watchdog);
      $("#silence").hidden = true;
    }
  }
}
