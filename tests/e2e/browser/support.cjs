// The real binary on a loopback port, and a real browser.

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");

const ROOT = path.join(__dirname, "../../..");

const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });

/** Starts a server with an empty words folder. It is offline, with none of the developer's settings, but for `env`. */
async function serve(env = {}) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "wrdler-page-"));
  const words = path.join(home, "words");
  const child = spawn(process.env.WRDLER, ["serve", "--http", "127.0.0.1:0"], {
    cwd: home,
    env: { HOME: home, HF_HUB_OFFLINE: "1", ...env, WRDLER_WORDS_DIR: words },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = new Promise((resolve) => child.on("close", resolve));
  let log = "";
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      const found = /http:\/\/127\.0\.0\.1:\d+\//.exec((log += chunk));
      if (found) resolve(found[0]);
    });
    exited.then(() => reject(new Error(log)));
  });
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
    fs.rmSync(home, { recursive: true, force: true });
  };
  return { url, words, stop, signal: (name) => child.kill(name) };
}

module.exports = { ROOT, launch, serve };
