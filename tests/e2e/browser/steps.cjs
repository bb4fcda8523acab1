// What the tests do on the page, and how they look at it.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before } = require("node:test");
const axe = require("axe-core");
const { ROOT, launch, serve } = require("./support.cjs");

const PHONE = { viewport: { width: 320, height: 568 }, isMobile: true, hasTouch: true };

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Opens the page on a server of its own. Any script error, pop-up, policy breach or outside request fails the test. */
async function visit(t, { env, ...device } = {}) {
  const server = await serve(env);
  const page = await (await browser.newContext(device)).newPage();
  const faults = [];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`pop-up: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().replace("blob:", "").startsWith(server.url) || faults.push(request.url()));
  t.after(async () => {
    await page.context().close();
    await server.stop();
    assert.deepEqual(faults, []);
  });
  await page.goto(server.url);
  return { page, server };
}

/** Makes a list from the dictionary, after setting the fields that `choices` names by their labels. */
async function make(page, topic, choices = {}) {
  await page.fill("#topic", topic);
  await page.getByText("More options").click();
  for (const [label, value] of Object.entries({ Model: "dictionary", Seed: "42", ...choices })) {
    const field = page.locator("#request").getByLabel(label);
    await ((await field.evaluate((node) => node.options)) ? field.selectOption(value) : field.fill(value));
  }
  await page.getByText("More options").click();
  await press(page, "Make a list");
  await page.waitForSelector("#result:not([inert]) .word");
}

/** Writes a list's file, and opens it in the editor. */
async function openList(page, server, name, text) {
  if (text !== undefined) write(server, `${name}.txt`, text);
  await page.goto(`${server.url}#/lists/${encodeURIComponent(name)}`);
  await page.waitForSelector("#editor .word");
}

function write(server, file, text) {
  fs.mkdirSync(path.dirname(path.join(server.words, file)), { recursive: true });
  fs.writeFileSync(path.join(server.words, file), text);
}

/** Calls the API as another program would. */
async function post(server, route, body) {
  const response = await fetch(`${server.url}api/${route}`, { method: "POST", body: JSON.stringify(body) });
  assert.ok(response.ok, await response.clone().text());
  return response.json();
}

const generate = (server, topic, more) => post(server, "generate", { topic, model_name: "dictionary", seed: 42, ...more });

async function download(page, label) {
  await page.locator(".menu summary:visible").click();
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
  return { name: file.suggestedFilename(), text: fs.readFileSync(await file.path(), "utf8") };
}

async function swap(page, word) {
  await press(page, `Swap ${word}`);
  await noticed(page, `Swapped ${word} for`);
}

async function setMeaning(page, word, text) {
  await meaning(page, word).click();
  await page.getByRole("textbox", { name: `What does ${word} mean?` }).fill(text);
  await page.keyboard.press("Enter");
  await noticed(page, `Changed the meaning of ${word}`);
}

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const press = (page, name) => button(page, name).click();
const follow = (page, name) => page.getByRole("link", { name }).first().click();
const note = (page, text) => page.locator(".notes li:visible", { hasText: text });
const meaning = (page, word) => page.locator(`.meaning[title$=" ${word}"]:visible`);
const noticed = (page, text) => page.locator("#notice", { hasText: text }).waitFor();
const shown = (page, view = "#result") => page.locator(`${view} .word`).allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const fits = (page) => page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth);
const wordsIn = (text) => text.match(/^[A-Z]+(?= #|$)/gm) ?? [];
const exists = (server, name) => fs.existsSync(path.join(server.words, `${name}.txt`));
const textOf = (server, name) => fs.readFileSync(path.join(server.words, `${name}.txt`), "utf8");
const saved = (server, name) => wordsIn(textOf(server, name));
const sorted = (words) => words.toSorted();
const artifact = (name) => path.join(ROOT, "target/screenshots", name);

/** Checks contrast, names and structure with axe, and leaves a picture to look at. */
async function inspect(page, name) {
  await page.screenshot({ path: artifact(`${name}.png`) });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
  assert.ok(await fits(page), "the page scrolls sideways");
}

module.exports = {
  PHONE, artifact, button, download, exists, fits, focused, follow, generate, inspect, make, meaning, note, noticed,
  openList, post, press, saved, setMeaning, shown, sorted, swap, textOf, visit, wordsIn, write,
};
