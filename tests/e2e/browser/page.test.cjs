// The page as a teacher uses it.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { after, before, test } = require("node:test");
const axe = require("axe-core");
const { ROOT, launch, serve } = require("./support.cjs");

const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Opens the page on a server of its own. Any script error, pop-up, policy breach or outside request fails the test. */
async function visit(t, { env, ...device } = {}) {
  const server = await serve(env);
  const page = await browser.newPage(device);
  const faults = [];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`pop-up: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().replace("blob:", "").startsWith(server.url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    await server.stop();
    assert.deepEqual(faults, []);
  });
  await page.goto(server.url);
  return { page, server };
}

async function make(page, topic, model = "dictionary") {
  await page.fill("#topic", topic);
  await page.getByLabel("Model").selectOption(model);
  await page.getByRole("textbox", { name: "Seed" }).fill("42");
  await press(page, "Make a list");
  await page.waitForSelector("#result:not([inert]) .word");
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const noticed = (page, text) => page.locator("#notice", { hasText: text }).waitFor();
const shown = (page, view = "#result") => page.locator(`${view} .word`).allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const fits = (page) => page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth);
const wordsIn = (text) => text.split("\n").filter((line) => /^[A-Z]+$/.test(line));
const saved = (server, name) => wordsIn(fs.readFileSync(path.join(server.words, `${name}.txt`), "utf8"));

/** Checks contrast, names and structure with axe, and leaves a picture to look at. */
async function inspect(page, name) {
  await page.screenshot({ path: path.join(ROOT, "target/screenshots", `${name}.png`) });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
  assert.ok(await fits(page), "the page scrolls sideways");
}

test("a topic gives the API's words in three columns, and nothing is saved unasked", async (t) => {
  const { page, server } = await visit(t);
  await inspect(page, "welcome");
  await page.getByLabel("Level").selectOption("easy");
  await page.getByLabel("Audience").selectOption("kids");
  await make(page, "Ocean Life");
  const data = { topic: "Ocean Life", model_name: "dictionary", seed: 42, level: "easy", audience: "kids", save: false };
  const list = await (await page.request.post(`${server.url}api/generate`, { data })).json();
  assert.deepEqual(await shown(page), list.words);
  assert.deepEqual(await page.locator("#result .board h2 span").allTextContents(), Array(3).fill("25 words"));
  assert.equal(await page.locator("#result .level").count(), 75);
  assert.ok(!fs.existsSync(path.join(server.words, "ocean_life.txt")));
  await inspect(page, "list");
});

test("a swap changes one word, can be undone, and the words on screen are the ones saved", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Ocean Life");
  const first = await shown(page);
  await press(page, `Swap ${first[30]}`);
  await press(page, "Undo");
  await page.getByRole("button", { name: `Swap ${first[30]}`, exact: true }).waitFor();
  assert.deepEqual(await shown(page), first);

  for (const index of [0, 0, 30]) {
    const word = (await shown(page))[index];
    await press(page, `Swap ${word}`);
    await noticed(page, `Swapped ${word} for`);
  }
  const words = await shown(page);
  assert.deepEqual(words.flatMap((word, index) => (word === first[index] ? [] : [index])), [0, 30]);
  assert.deepEqual(words.map((word) => word.length), first.map((word) => word.length));
  assert.equal(new Set(words).size, 75);
  await press(page, "Save list");
  await noticed(page, "Saved 75 new words");
  assert.deepEqual(saved(server, "ocean_life"), words);
});

test("saved lists can be browsed and edited", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Ocean Life");
  await press(page, "Save list");
  await noticed(page, "Saved 75");
  fs.writeFileSync(path.join(server.words, "week 1 #2.txt"), "# mine\nTIDE\nCORAL\n");
  await page.getByRole("link", { name: "Saved lists" }).click();
  await page.getByRole("link", { name: /Ocean Life.*Ready to play/s }).waitFor();
  await inspect(page, "library");
  await page.getByLabel("Find a list").fill("week");
  await page.locator("#lists a").click();

  await press(page, "Remove TIDE");
  await noticed(page, "Removed TIDE");
  assert.deepEqual(saved(server, "week 1 #2"), ["CORAL"]);
  await press(page, "Undo");
  await noticed(page, "Added TIDE");
  await page.getByLabel("Words to add").fill("shrimp, ox");
  await press(page, "Add");
  await noticed(page, "Added SHRIMP");
  assert.match(await page.textContent("#editor .warnings"), /Skipped “ox”/);
  await inspect(page, "editor");
  await page.reload();
  await page.waitForSelector("#editor .word");
  assert.deepEqual(await shown(page, "#editor"), ["TIDE", "CORAL", "SHRIMP"]);
});

test("each format downloads the words on screen, and they print on one sheet", async (t) => {
  const { page } = await visit(t);
  await make(page, "Ocean Life");
  const words = await shown(page);
  for (const [label, ending] of Object.entries({ "Game text": "txt", "Spreadsheet (CSV)": "csv", "Anki cards": "tsv", "Crossword list": "dict", JSON: "json" })) {
    await page.locator("#result summary").click();
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
    assert.equal(download.suggestedFilename(), `ocean_life.${ending}`);
    assert.deepEqual([...new Set(fs.readFileSync(await download.path(), "utf8").match(/\b[A-Z]{4,6}\b/g))], words);
  }

  await page.evaluate(() => (window.print = () => (document.title = "printed")));
  await press(page, "Print");
  assert.equal(await page.title(), "printed");
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  assert.equal(await page.locator("button:visible, input:visible").count(), 0);
  const pdf = await page.pdf({ path: path.join(ROOT, "target/screenshots/print.pdf") });
  assert.equal(pdf.toString("latin1").match(/\/Type \/Page\b/g).length, 1);
});

test("a topic that is HTML stays text everywhere", async (t) => {
  const { page, server } = await visit(t);
  const topic = `<img src=x onerror=alert(1)><script>alert("sea")</script>`;
  await make(page, topic);
  assert.equal(await page.textContent("#result-title"), topic);
  await press(page, "Save list");
  await noticed(page, "Saved 75");
  fs.writeFileSync(path.join(server.words, "<img src=x>.txt"), "REEF\n<img src=x>\n");
  await page.getByRole("link", { name: "Saved lists" }).click();
  await page.getByRole("link", { name: "<img src=x>" }).click();
  await page.locator("#editor .warnings", { hasText: "<img src=x>" }).waitFor();
  assert.equal(await page.locator("img, body script").count(), 0);
});

test("the keyboard alone makes, swaps and saves a list", async (t) => {
  const { page, server } = await visit(t);
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await page.waitForSelector("#model option[value=dictionary]", { state: "attached" });
  await page.keyboard.type("Weather");
  await keys("Tab", "Tab", "Tab", "Tab", "End", "Tab", "Enter");
  await page.waitForSelector("#result .word");
  const words = await shown(page);
  await keys("Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowRight");
  assert.equal(await focused(page), `Swap ${words[26]}`);
  await keys("Enter");
  await noticed(page, "Swapped");
  assert.equal(await focused(page), `Swap ${(await shown(page))[26]}`);
  await keys(...Array(4).fill("Shift+Tab"), "Enter");
  await noticed(page, "Saved 75");
  assert.deepEqual(saved(server, "weather"), await shown(page));
});

test("weak words and warnings are marked, in the dark too", async (t) => {
  const { page } = await visit(t, { colorScheme: "dark" });
  await make(page, "xqzzv");
  assert.ok((await page.locator("#result .weak .tag").count()) > 37);
  assert.ok(await page.locator("#result .warnings li").first().isVisible());
  assert.match(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), /^rgb\(\d\d, \d\d, \d\d\)$/);
  await inspect(page, "dark");
});

test("it fits a phone, even with the longest topic", async (t) => {
  const { page } = await visit(t, PHONE);
  await inspect(page, "phone-welcome");
  await make(page, "On the Farm");
  const swap = page.locator("#result .board button").first();
  assert.ok((await swap.boundingBox()).height >= 44);
  await swap.tap();
  await noticed(page, "Swapped");
  await page.locator("#result summary").tap();
  await inspect(page, "phone");
  await make(page, "w".repeat(200));
  assert.ok(await fits(page));
});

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
  await page.locator("#result summary").click();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Game text")]);
  await press(page, "Save list");
  await noticed(page, "Saved 75");
  assert.deepEqual(wordsIn(fs.readFileSync(await download.path(), "utf8")), saved(server, "music"));
});

test("slow work shows the server's progress, and Cancel stops it", async (t) => {
  const space = http.createServer();
  await new Promise((resolve) => space.listen(0, "127.0.0.1", resolve));
  t.after(() => space.close());
  const hungUp = new Promise((resolve) => space.on("request", (request) => request.socket.on("close", resolve)));
  const url = `http://127.0.0.1:${space.address().port}`;
  const { page, server } = await visit(t, { env: { USE_HF_WORDS: "true", HF_WORD_LIST_REPO_ID: url } });
  await press(page, "Weather");
  await page.getByRole("progressbar", { name: `Asking ${url}` }).waitFor();
  await page.screenshot({ path: path.join(ROOT, "target/screenshots/progress.png") });
  await press(page, "Cancel");
  await hungUp;
  await page.locator("#welcome").waitFor();
  assert.ok(await page.locator("#result").isHidden());
  assert.ok(!fs.existsSync(path.join(server.words, "weather.txt")));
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
