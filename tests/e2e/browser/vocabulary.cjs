// Lists of any length, their meanings, and things to hand out.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { download, follow, generate, inspect, make, meaning, noticed, press, saved, setMeaning, shown, swap, textOf, visit } = require("./steps.cjs");

test("one's own meanings go into downloads, are kept with the list, and can be removed", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Ocean Life", { "Words to include": "whale" });
  assert.equal(await page.locator(".meaning:visible").count(), 0);
  await page.locator("#result").getByLabel("Show meanings").check();
  await setMeaning(page, "WHALE", "the giant we saw in June");
  await inspect(page, "meanings");
  assert.match((await download(page, "Anki cards")).text, /^WHALE\tthe giant we saw in June\t/m);
  await press(page, "Save list");
  await follow(page, "Open the saved list");
  await page.waitForSelector("#editor .word");
  assert.equal(await meaning(page, "WHALE").textContent(), "the giant we saw in June");

  await setMeaning(page, "WHALE", "Moby Dick");
  assert.match(textOf(server, "ocean_life"), /^WHALE # clue: Moby Dick$/m);
  assert.match((await download(page, "Spreadsheet (CSV)")).text, /^WHALE,.*,Moby Dick\r$/m);
  await meaning(page, "WHALE").click();
  await inspect(page, "meaning");
  await press(page, "Remove mine");
  await noticed(page, "Changed the meaning");
  const { clues, own_clues } = await (await fetch(`${server.url}api/lists/ocean_life`)).json();
  assert.deepEqual(own_clues, {});
  assert.equal(await meaning(page, "WHALE").textContent(), clues.WHALE);
});

test("each format downloads the words on screen", async (t) => {
  const { page } = await visit(t);
  await make(page, "Ocean Life", { "Words of each length": "5" });
  const words = await shown(page);
  const endings = { "Game text": "txt", "Spreadsheet (CSV)": "csv", "Anki cards": "tsv", "Crossword list": "dict", JSON: "json" };
  for (const [label, ending] of Object.entries(endings)) {
    const { name, text } = await download(page, label);
    assert.equal(name, `ocean_life.${ending}`);
    assert.deepEqual([...new Set(text.match(/(?<=^[ "]*)[A-Z]{4,6}\b/gm))], words);
  }
  const { name, text } = await download(page, "Worksheet");
  assert.equal(name, "ocean_life.html");
  assert.deepEqual(words.filter((word) => !text.includes(word)), []);
});
