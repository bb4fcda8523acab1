// Calls to the server, with the bearer token if it wants one. Paths are relative, so a proxy may add a prefix.

import { $ } from "./dom.js";

const TOKEN_KEY = "wrdler-token";

let token = withStorage((storage) => storage.getItem(TOKEN_KEY));
let asking = null;

/** A browser that blocks storage throws on any use of it; the token then lasts until the page is reloaded. */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/** Calls that are refused together share one question. */
function askForToken() {
  asking ??= new Promise((resolve, reject) => {
    const dialog = $("#unlock");
    $("#wrong-token").hidden = !token;
    $("#token").value = dialog.returnValue = "";
    dialog.onclose = () => {
      asking = null;
      if (!dialog.returnValue) return reject(new Error("this server needs its token; reload the page to enter it"));
      token = $("#token").value.trim();
      withStorage((storage) => storage.setItem(TOKEN_KEY, token));
      resolve();
    };
    dialog.showModal();
  });
  return asking;
}

async function send(path, { method = "GET", body, accept = "application/json", signal } = {}) {
  for (;;) {
    const headers = { Accept: accept };
    if (body) headers["Content-Type"] = "application/json";
    // A header holds bytes, so a token beyond ASCII is sent as its UTF-8.
    if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
    const response = await fetch(path, { method, headers, body: body && JSON.stringify(body), signal }).catch(offline);
    if (response.ok) return response;
    if (response.status !== 401) {
      const { error } = await response.json().catch(() => ({}));
      throw new Error(error ?? `the server answered with status ${response.status}`);
    }
    await askForToken();
  }
}

function offline(error) {
  throw error.name === "AbortError" ? error : new Error("cannot reach Wrdler; check that it is still running");
}

const json = async (path, options) => (await send(path, options)).json();
const listPath = (name) => `api/lists/${encodeURIComponent(name)}`;

export const options = () => json("api/options");
export const lists = async () => (await json("api/lists")).lists;
export const read = (name) => json(listPath(name));
export const add = (name, words) => json(`${listPath(name)}/words`, { method: "POST", body: { words } });
export const remove = (name, words) => json(`${listPath(name)}/words`, { method: "DELETE", body: { words } });
export const save = (body) => json("api/lists", { method: "POST", body });

export async function exported(topic, words, format) {
  const response = await send("api/export", { method: "POST", body: { topic, words, format } });
  const [, name] = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"));
  return { name, blob: await response.blob() };
}

/** Resolves to the list, after passing each progress event to `onProgress`. */
export async function generate(body, { onProgress, signal } = {}) {
  const response = await send("api/generate", { method: "POST", body, accept: "text/event-stream", signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { value, done } = await reader.read().catch(offline);
    if (done) throw new Error("the server stopped before the list was ready");
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(event) ?? [];
      if (name === "progress") onProgress?.(JSON.parse(data));
      if (name === "result") return JSON.parse(data);
      if (name === "error") throw new Error(JSON.parse(data).error);
    }
  }
}
