// A server that is locked, slow, frozen or gone.

const assert = require("node:assert/strict");
const http = require("node:http");
const { test } = require("node:test");
const { PHONE, artifact, download, exists, inspect, make, noticed, openList, press, saved, visit, wordsIn } = require("./steps.cjs");

test("with a token set, the page asks for it once", async (t) => {
  const { page, server } = await visit(t, { env: { WRDLER_TOKEN: "sésame" } });
  await page.fill("#token", "wrong");
  await page.keyboard.press("Enter");
  await page.getByText("not accepted").waitFor();
  await inspect(page, "token");
  await page.fill("#token", "sésame");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#model option[value=dictionary]", { state: "attached" });
  await page.reload();
  await make(page, "Music");
  const { text } = await download(page, "Game text");
  await press(page, "Save list");
  await noticed(page, "Saved 75");
  assert.deepEqual(wordsIn(text), saved(server, "music"));
});

test("after Escape at the token prompt, the next try asks again and fills the model menu", async (t) => {
  const { page } = await visit(t, { env: { WRDLER_TOKEN: "sesame" } });
  await page.locator("#token").press("Escape");
  await noticed(page, "needs its token");
  await press(page, "Try again");
  await page.locator("#token").press("Escape");
  await press(page, "Weather");
  await page.fill("#token", "sesame");
  await press(page, "Unlock");
  await page.waitForSelector("#result .word");
  assert.equal(await page.locator("#model option[value=dictionary]").count(), 1);
});

test("slow work shows its progress within a small phone's screen, and Cancel stops it", async (t) => {
  const space = http.createServer();
  await new Promise((resolve) => space.listen(0, "127.0.0.1", resolve));
  t.after(() => space.close());
  const hungUp = new Promise((resolve) => space.on("request", (request) => request.socket.on("close", resolve)));
  const url = `http://127.0.0.1:${space.address().port}`;
  const { page, server } = await visit(t, { ...PHONE, env: { USE_HF_WORDS: "true", HF_WORD_LIST_REPO_ID: url } });
  await page.fill("#topic", "Weather");
  await press(page, "Make a list");
  await page.getByRole("progressbar", { name: `Asking ${url}` }).waitFor();
  const { y, height } = await page.locator("#working").boundingBox();
  assert.ok(y >= 0 && y + height <= PHONE.viewport.height);
  await page.screenshot({ path: artifact("progress.png") });
  await press(page, "Cancel");
  await hungUp;
  await page.locator("#welcome").waitFor();
  assert.ok(await page.locator("#result").isHidden());
  assert.ok(!exists(server, "weather"));
});

test("a frozen server is reported, and the page carries on when it wakes", { skip: process.platform === "win32" }, async (t) => {
  const { page, server } = await visit(t);
  await openList(page, server, "sea", "TIDE\nWAVE\n");
  server.signal("SIGSTOP");
  await press(page, "Remove TIDE");
  await page.getByText("Wrdler is not answering").waitFor();
  server.signal("SIGCONT");
  await noticed(page, "Removed TIDE");
  assert.ok(await page.getByText("Wrdler is not answering").isHidden());
});

test("a refusal and a lost server are explained", async (t) => {
  const { page, server } = await visit(t);
  await page.fill("#topic", "w".repeat(201));
  await press(page, "Make a list");
  await noticed(page, "too long");
  await server.stop();
  await press(page, "Weather");
  await noticed(page, "Cannot reach Wrdler");
});
