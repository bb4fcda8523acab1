// The server's routes.

import { call, offline } from "./connection.js";

const listPath = (name) => `api/lists/${encodeURIComponent(name)}`;
const post = (path, body) => call(path, { method: "POST", body });

/** The server's options, once `loadOptions` has succeeded. It then sends the window an `options` event. */
export let options;

export async function loadOptions() {
  if (options) return;
  options = await call("api/options");
  dispatchEvent(new Event("options"));
}

export const lists = async () => (await call("api/lists")).lists;
export const read = (name) => call(listPath(name));
export const save = (body) => post("api/lists", body);
export const add = (name, body) => post(`${listPath(name)}/words`, body);
export const remove = (name, words) => call(`${listPath(name)}/words`, { method: "DELETE", body: { words } });
export const fill = (name, model_name) => post(`${listPath(name)}/fill`, { model_name });
export const fix = (name) => post(`${listPath(name)}/fix`);
export const rename = (name, new_name) => post(`${listPath(name)}/rename`, { new_name });
export const discard = (name) => call(listPath(name), { method: "DELETE" });
export const undo = (name) => post(`${listPath(name)}/undo`);
export const lastChange = (name) => call(`${listPath(name)}/undo`);
export const upload = (name, file, query) => post(`${listPath(name)}/import?${new URLSearchParams({ file: file.name, ...query })}`, file);

export const exportSaved = (name, format) => call(`${listPath(name)}?format=${format}`, { read: readFile });
export const exportUnsaved = (body) => call("api/export", { method: "POST", body, read: readFile });

async function readFile(response) {
  const [, name] = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"));
  return { name, blob: await response.blob(), warning: response.headers.get("Wrdler-Warning") };
}

/** Resolves to the list, after passing each progress event to `onProgress`. */
export function generate(body, { onProgress, signal } = {}) {
  const read = (response) => readEvents(response, onProgress);
  return call("api/generate", { method: "POST", body, accept: "text/event-stream", signal, read });
}

async function readEvents(response, onProgress) {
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
