// Importing a file, and its preview.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { PHONE, button, exists, follow, inspect, meaning, note, noticed, openList, press, saved, textOf, visit } = require("./steps.cjs");

const choose = (page, name, text) => page.locator("#import [type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const previewed = (page) => page.locator("#preview dt").allTextContents();

test("a file is previewed with its meanings and skipped rows, and nothing is written until Import", async (t) => {
  const { page, server } = await visit(t);
  await follow(page, "Saved lists");
  await press(page, "Import a file");
  await choose(page, "Week 3.csv", "Word,Meaning\nkelp,a seaweed\nsea lion,a big seal\nplankton,tiny drifters\n");
  await page.getByText("2 words from “Word”, and 2 meanings from “Meaning”. They make a new list.").waitFor();
  await note(page, "sea lion").waitFor();
  assert.deepEqual(await previewed(page), ["KELP", "PLANKTON"]);
  assert.ok(!exists(server, "week_3"));
  await inspect(page, "import");
  await press(page, "Import 2 words");
  await noticed(page, "Added KELP and PLANKTON");
  assert.equal(await page.title(), "Week 3 · Wrdler");
  assert.deepEqual(saved(server, "week_3"), ["KELP", "PLANKTON"]);
  assert.equal(await meaning(page, "PLANKTON").textContent(), "tiny drifters");
});

test("a file that could be read two ways asks for the column", async (t) => {
  const { page, server } = await visit(t, PHONE);
  await openList(page, server, "sea", "TIDE\n");
  await press(page, "Import a file");
  await choose(page, "weeks.csv", "Week 1,Week 2\napple,wave\nbread,coral\ngrape,plankton\n");
  await page.getByText("Choose the column that has the words").waitFor();
  assert.doesNotMatch(await page.innerText("#import"), /--column/);
  assert.ok(await button(page, "Import").isDisabled());
  await page.getByLabel("Column").selectOption("Week 2");
  await button(page, "Import 3 words").waitFor();
  assert.deepEqual(await previewed(page), ["WAVE", "CORAL", "PLANKTON"]);
  await page.getByLabel("Only these lengths").fill("4-6");
  await button(page, "Import 2 words").waitFor();
  await inspect(page, "phone-import");
  await press(page, "Import 2 words");
  await noticed(page, "Added WAVE and CORAL");
  assert.deepEqual(saved(server, "sea"), ["TIDE", "WAVE", "CORAL"]);
  await page.click("#notice-action");
  await noticed(page, "Undone");
  assert.equal(textOf(server, "sea"), "TIDE\n");
});

test("a file that cannot be imported says why", async (t) => {
  const { page } = await visit(t);
  await follow(page, "Saved lists");
  await press(page, "Import a file");
  for (const [name, text, cause] of [["big.txt", "wave\n".repeat(300_000), "too large"], ["words.yaml", "words:\n  - wave\n", "YAML"]]) {
    await choose(page, name, text);
    await page.locator("#import .problem", { hasText: cause }).waitFor();
    assert.ok(await button(page, "Import").isDisabled());
  }
});
