// Starts an unpacked bundle as Claude Desktop does: by its manifest, from `/`, with the user's options left empty.
// It then asks for a list from the smallest real model, which it downloads unless the Hugging Face cache has it.
// Usage: node start-bundle.mjs BUNDLE_FOLDER HOME
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { createInterface } from "node:readline";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
// A call waits 20 s for a model that is downloading, and then asks to be made again.
const MAX_CALLS = 30;

const [folder, home] = process.argv.slice(2);
const manifest = JSON.parse(readFileSync(`${folder}/manifest.json`));
const { command, args, env } = manifest.server.mcp_config;
const withDefaults = (value) => value.replace(/\$\{user_config\.(\w+)\}/g, (all, name) => manifest.user_config[name].default ?? all);
const options = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, withDefaults(value)]));
assert.deepEqual(options, { WRDLER_WORDS_DIR: "", HF_TOKEN: "" });

// How this machine reaches the Hub, and its downloads, but not its token.
const network = Object.entries(process.env).filter(([name]) => /^(HF_ENDPOINT|SSL_CERT_\w+|\w+_PROXY)$/i.test(name));
const downloads = process.env.HF_HUB_CACHE ?? `${process.env.HF_HOME ?? `${homedir()}/.cache/huggingface`}/hub`;
const server = spawn(command.replace("${__dirname}", folder), args, {
  cwd: "/",
  env: { ...Object.fromEntries(network), HF_HUB_CACHE: downloads, ...options, HOME: home },
  stdio: ["pipe", "pipe", "inherit"],
  timeout: 900_000,
});
const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

async function call(method, params) {
  send({ id: method, method, params });
  return JSON.parse((await lines.next()).value).result;
}

await call("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } });
send({ method: "notifications/initialized" });
let result;
for (let calls = 0; calls < MAX_CALLS; calls++) {
  result = await call("tools/call", {
    name: "generate_ai_words",
    arguments: { topic: "Ocean Life", model_name: MODEL, effort: "low" },
  });
  if (!result.isError || !result.content[0].text.includes("call again")) break;
}
server.stdin.end();

assert.equal(result.structuredContent?.words.length, 75, JSON.stringify(result));
const { source, model_used, new_words_saved } = result.structuredContent.metadata;
assert.deepEqual([source, model_used], ["model", MODEL]);
assert.ok(Number(new_words_saved) > 0, JSON.stringify(result.structuredContent.warnings));
console.log("the bundled server made and saved a list with a real model");
