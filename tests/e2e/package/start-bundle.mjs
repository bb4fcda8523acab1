// Starts an unpacked bundle as Claude Desktop does: by its manifest, from `/`, with the user's options left empty.
// Usage: node start-bundle.mjs BUNDLE_FOLDER HOME
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [folder, home] = process.argv.slice(2);
const { command, args, env } = JSON.parse(readFileSync(`${folder}/manifest.json`)).server.mcp_config;
const server = spawn(command.replace("${__dirname}", folder), args, {
  cwd: "/",
  env: { ...env, HOME: home },
  stdio: ["pipe", "pipe", "inherit"],
  timeout: 120_000,
});
const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

async function call(method, params) {
  send({ id: method, method, params });
  return JSON.parse((await lines.next()).value).result;
}

await call("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } });
send({ method: "notifications/initialized" });
const result = await call("tools/call", {
  name: "generate_ai_words",
  arguments: { topic: "Ocean Life", model_name: "dictionary" },
});
server.stdin.end();

assert.equal(result.structuredContent?.words.length, 75, JSON.stringify(result));
assert.equal(result.structuredContent.metadata.new_words_saved, "75");
console.log("the bundled server made and saved a list");
