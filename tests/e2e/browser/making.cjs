// Making a list, and reviewing it before it is saved.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { button, exists, follow, generate, inspect, make, meaning, note, noticed, press, saved, setMeaning, shown, sorted, swap, visit } = require("./steps.cjs");

test("a topic gives the API's words in three columns, and nothing is saved unasked", async (t) => {
  const { page, server } = await visit(t);
  await inspect(page, "welcome");
  await make(page, "Ocean Life", { Level: "easy", Audience: "kids" });
  const list = await generate(server, "Ocean Life", { level: "easy", audience: "kids", save: false });
  assert.deepEqual(await shown(page), list.words);
  assert.deepEqual(await page.locator("#result .board h2 span").allTextContents(), Array(3).fill("25 words"));
  assert.equal(await page.locator("#result .level").count(), 75);
  assert.equal(await note(page, "can’t play").count(), 0);
  assert.ok(!exists(server, "ocean_life"));
  await inspect(page, "list");
});

test("a swap changes one word, even on a double click, and every swap can be undone", async (t) => {
  const { page } = await visit(t);
  await make(page, "Ocean Life");
  const states = [await shown(page)];
  for (const index of [0, 0]) {
    await swap(page, states.at(-1)[index]);
    states.push(await shown(page));
  }
  const word = states[0][30];
  await button(page, `Swap ${word}`).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await noticed(page, `Swapped ${word} for`);
  }
  const words = await shown(page);
  assert.deepEqual(words.flatMap((word, index) => (word === states[0][index] ? [] : [index])), [0, 30]);
  assert.deepEqual(words.map((word) => word.length), states[0].map((word) => word.length));
  assert.equal(new Set(words).size, 75);

  for (const index of [30, 0, 0]) {
    const state = states.pop();
    await press(page, "Undo");
    await noticed(page, `Undone: Swapped ${state[index]} for`);
    assert.deepEqual(await shown(page), state);
  }
  assert.ok(await button(page, "Undo").isDisabled());
});

test("an edited list outlasts a reload, a new topic and its tab, until it is saved or discarded", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Ocean Life", { Level: "easy" });
  const first = await shown(page);
  await swap(page, first[0]);
  const edited = await shown(page);
  await page.reload();
  await page.waitForSelector("#result .word");
  assert.deepEqual(await shown(page), edited);
  assert.equal(await page.getByLabel("Level").inputValue(), "easy");

  await make(page, "Weather");
  await make(page, "Music");
  assert.deepEqual(await page.locator("#unsaved button:first-child").allTextContents(), ["Ocean Life"]);
  await inspect(page, "unsaved");
  await press(page, "Discard Ocean Life");
  await page.locator("#unsaved").waitFor({ state: "hidden" });
  await page.click("#notice-action");

  const tab = await page.context().newPage();
  await tab.goto(server.url);
  await tab.locator("#unsaved").getByRole("button", { name: "Ocean Life", exact: true }).click();
  assert.deepEqual(await shown(tab), edited);
  await press(tab, "Save list");
  await noticed(tab, "Saved 75");
  await page.locator("#unsaved").waitFor({ state: "hidden" });
  await press(tab, "Undo");
  await noticed(tab, "Undone");
  assert.deepEqual(await shown(tab), first);
});

test("a new list that the game cannot play says so, and a button fills its gaps", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Food", { "Words of each length": "10" });
  const few = await shown(page);
  await note(page, "needs 15 more words of four letters, 15 of five letters and 15 of six letters").waitFor();
  await press(page, "Fill the gaps");
  await noticed(page, "Added 45 words");
  assert.equal(await note(page, "can’t play").count(), 0);
  const words = await shown(page);
  assert.deepEqual(words.filter((word) => few.includes(word)), few);
  await swap(page, words.at(-1));
  await press(page, "Save list");
  await noticed(page, "Saved 75");
  assert.deepEqual(sorted(saved(server, "food")), sorted(await shown(page)));
});

test("a bad count among the closed options is pointed out", async (t) => {
  const { page } = await visit(t);
  await page.fill("#topic", "Weather");
  await page.getByText("More options").click();
  await page.getByLabel("Words of each length").fill("0");
  await page.getByText("More options").click();
  await press(page, "Make a list");
  assert.ok(await page.getByLabel("Words of each length").isVisible());
  assert.equal(await page.evaluate(() => document.activeElement.name), "words_per_length");
});

test("every missing model makes one plain sentence, with the details on request", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Ocean Life", { Model: "" });
  const { warnings } = await generate(server, "Ocean Life", { model_name: null, save: false });
  const onModels = warnings.filter((warning) => warning.includes("is not available"));
  assert.ok(onModels.length > 1);
  const source = note(page, "These words come from the built-in dictionary");
  assert.match(await source.locator("> p").textContent(), /^[^.]+\.$/);
  assert.doesNotMatch(await page.locator("#result .notes").innerText(), /HF_|GGUF|wrdler |Falling back/);
  await inspect(page, "warning");
  await source.getByText("Details", { exact: true }).click();
  assert.deepEqual(await source.locator("details p:visible").allTextContents(), onModels);
});

test("a list made while a model downloads never says “not saved” beside “Saved”", async (t) => {
  const { page, server } = await visit(t);
  const list = await generate(server, "Ocean Life", { save: false });
  list.warnings = [
    "This list is from the dictionary and was not saved, because the model is not ready yet: still downloading it in the background. Call again in a minute.",
  ];
  await page.route("**/api/generate", (route) => route.fulfill({ body: `event: result\ndata: ${JSON.stringify(list)}\n\n` }));
  await make(page, "Ocean Life");
  await press(page, "Save list");
  await button(page, "Saved ✓").waitFor();
  await note(page, "because the model is not ready yet.").waitFor();
  assert.doesNotMatch(await page.textContent("#result"), /not saved/);
});

test("filler is marked, in the dark too, and a list of little else is not saved", async (t) => {
  const { page, server } = await visit(t, { colorScheme: "dark" });
  await make(page, "xqzzv");
  assert.ok((await page.locator("#result .filler .tag").count()) > 60);
  assert.doesNotMatch(await note(page, "only filler").textContent(), /weak|with include/);
  assert.match(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), /^rgb\(\d\d, \d\d, \d\d\)$/);
  await press(page, "Save list");
  await noticed(page, "nothing was saved");
  assert.ok(!exists(server, "xqzzv"));
  await inspect(page, "dark");
});

test("a topic that is HTML stays text everywhere", async (t) => {
  const { page } = await visit(t);
  const html = `<img src=x onerror=alert(1)><script>alert("sea")</script>`;
  const topic = `Ocean Life ${html}`;
  await make(page, topic, { "Words to include": "reef, kelp", "Words of each length": "2" });
  assert.equal(await page.textContent("#result-title"), topic);
  await setMeaning(page, "REEF", html);
  await press(page, "Save list");
  await noticed(page, topic);
  await press(page, "Saved ✓");
  await page.getByRole("dialog", { name: topic }).waitFor();
  await press(page, "Cancel");
  await follow(page, "Saved lists");
  await follow(page, topic);
  assert.equal(await meaning(page, "REEF").textContent(), html);
  assert.equal(await page.title(), `${topic} · Wrdler`);
  await page.getByLabel("Words to add").fill("<img/>");
  await press(page, "Add");
  await note(page, "Skipped “<img/>”").waitFor();
  assert.equal(await page.locator("img, body script").count(), 0);
});
