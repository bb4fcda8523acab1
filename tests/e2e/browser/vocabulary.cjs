// Lists of any length, their meanings, and things to hand out.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { download, follow, generate, inspect, make, meaning, noticed, press, saved, setMeaning, shown, sorted, swap, textOf, visit } = require("./steps.cjs");

test("a count gives that many words of any length, best first, with their meanings", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Photosynthesis", { "How many words": "20" });
  const { words, clues } = await generate(server, "Photosynthesis", { count: 20, clues: true, save: false });
  assert.equal(words.length, 20);
  assert.ok(words.some((word) => word.length > 6) && Object.keys(clues).length > 0);
  assert.deepEqual(await shown(page), words);
  assert.deepEqual(await page.locator(".meaning:visible").allTextContents(), words.map((word) => clues[word] ?? "Add a meaning"));
  await page.locator("#result").scrollIntoViewIfNeeded();
  await inspect(page, "vocabulary");
  await swap(page, words[0]);
  assert.deepEqual((await shown(page)).slice(1), words.slice(1));
  await press(page, "Save list");
  await noticed(page, "Saved 20 words");
  assert.deepEqual(saved(server, "photosynthesis"), await shown(page));
});

test("a vocabulary list that is filled for the game gains no relative of its long words, and is saved whole", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Volcanoes", { "How many words": "20", "Words to include": "eruption" });
  await press(page, "Fill the gaps");
  await noticed(page, "Added");
  await press(page, "Save list");
  await noticed(page, "Saved");
  assert.deepEqual(sorted(saved(server, "volcanoes")), sorted(await shown(page)));
  assert.ok((await (await fetch(`${server.url}api/lists/volcanoes`)).json()).playable);
});

test("lengths and UK spelling shape the list, and bad lengths are explained", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Colors", { "Letters in a word": "3,8-9", Spelling: "uk" });
  const ask = (spelling) => generate(server, "Colors", { lengths: "3,8-9", spelling, save: false });
  const words = await shown(page);
  assert.deepEqual(words, (await ask("uk")).words);
  assert.ok(words.includes("COLOURFUL") && (await ask("us")).words.includes("COLORFUL"));
  assert.deepEqual([...new Set(words.map((word) => word.length))], [3, 8, 9]);
  await page.getByLabel("Letters in a word").fill("2");
  await press(page, "Make a list");
  await noticed(page, "from 3 to 15");
});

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
