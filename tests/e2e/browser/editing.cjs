// Finding and changing saved lists.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { button, download, exists, focused, follow, generate, inspect, note, noticed, openList, post, press, saved, shown, textOf, visit, wordsIn, write } = require("./steps.cjs");

async function add(page, text) {
  await page.getByLabel("Words to add").fill(text);
  await press(page, "Add");
}

test("a list is shown, found and headed by its title as typed", async (t) => {
  const { page, server } = await visit(t);
  await generate(server, "Ocean Life");
  await post(server, "lists", { request: { topic: "Café" }, words: ["MENU"] });
  write(server, "week 1 #2.txt", "TIDE\nCORAL\n");
  await follow(page, "Saved lists");
  await page.getByRole("link", { name: /Ocean Life.*Ready to play/s }).waitFor();
  await inspect(page, "library");
  for (const [search, title] of [["#2", "week 1 #2"], ["cafe", "Café"], ["CAFÉ", "Café"]]) {
    await page.getByLabel("Find a list").fill(search);
    assert.deepEqual(await page.locator("#lists b").allTextContents(), [title]);
  }
  await follow(page, "Café");
  await page.getByRole("heading", { name: "Café", exact: true }).waitFor();
  assert.equal(await page.title(), "Café · Wrdler");
});

test("Back returns to the same place among 100 lists", async (t) => {
  const { page, server } = await visit(t);
  for (let week = 1; week <= 100; week++) write(server, `Week ${week}.txt`, "TIDE\n");
  await follow(page, "Saved lists");
  await page.getByLabel("Find a list").fill("week");
  const link = page.getByRole("link", { name: "Week 80" });
  await link.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 1000);
  await link.click();
  await page.waitForSelector("#editor .word");
  await page.reload();
  await page.waitForSelector("#editor .word");
  await page.goBack();
  await link.waitFor();
  assert.equal(await page.evaluate(() => scrollY), top);
  assert.match(await focused(page), /^Week 80/);
  assert.equal(await page.getByLabel("Find a list").inputValue(), "week");
});

test("a double click removes one word, and Undo goes back through every change", async (t) => {
  const { page, server } = await visit(t);
  const original = "# mine\nTIDE # first\nWAVE\nKELP\nCORAL\n";
  await openList(page, server, "sea", original);
  await button(page, "Remove TIDE").hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await noticed(page, "Removed TIDE");
  }
  await add(page, "shrimp");
  await noticed(page, "Added SHRIMP");
  assert.deepEqual(saved(server, "sea"), ["WAVE", "KELP", "CORAL", "SHRIMP"]);
  await page.reload();
  await press(page, "Undo");
  await noticed(page, "took out SHRIMP");
  await page.keyboard.press("Control+z");
  await noticed(page, "put back TIDE");
  assert.equal(textOf(server, "sea"), original);
  await press(page, "Undo");
  await noticed(page, "no change that can be undone");
});

test("Undo asks before it takes back the making of a list", async (t) => {
  const { page, server } = await visit(t);
  await post(server, "lists/sea/words", { words: ["tide"] });
  await openList(page, server, "sea");
  await press(page, "Undo");
  await press(page, "Keep it");
  assert.ok(exists(server, "sea"));
  await press(page, "Undo");
  await press(page, "Remove the list");
  await note(page, "There is no such list").waitFor();
  assert.ok(!exists(server, "sea"));
});

test("a list can be renamed and deleted, and both undone", async (t) => {
  const { page, server } = await visit(t);
  write(server, "taken.txt", "WAVE\n");
  await openList(page, server, "sea", "# Sea\nTIDE\n");
  await press(page, "Rename");
  await page.getByRole("textbox", { name: "What should this list be called?" }).fill("Taken");
  await press(page, "Rename it");
  await page.getByText("There is already a list named").waitFor();
  await page.getByRole("textbox", { name: "What should this list be called?" }).fill("The Shore");
  await press(page, "Rename it");
  await noticed(page, "Renamed to “The Shore”");
  assert.match(page.url(), /#\/lists\/the_shore$/);

  await press(page, "Delete");
  await noticed(page, "Deleted “The Shore”");
  assert.ok(!exists(server, "the_shore"));
  await page.reload();
  await press(page, "Bring it back");
  await noticed(page, "“The Shore” is back");
  await press(page, "Undo");
  await noticed(page, "“sea” is back");
  assert.match(page.url(), /#\/lists\/sea$/);
  assert.equal(textOf(server, "sea"), "# Sea\nTIDE\n");
});

test("a missing list offers nothing to do to it", async (t) => {
  const { page, server } = await visit(t);
  await openList(page, server, "sea", "TIDE\n");
  await page.goto(`${server.url}#/lists/nowhere`);
  await note(page, "There is no such list").waitFor();
  assert.equal(await page.locator("#editor :is(button, input, summary, .word):visible").count(), 0);
  await inspect(page, "missing");
});

test("the Add box refuses a phrase whole, keeps what it refused, and minds a kids' list", async (t) => {
  const { page, server } = await visit(t);
  await post(server, "lists", { request: { topic: "Snacks", audience: "kids" }, words: ["CAKE"] });
  await openList(page, server, "snacks");
  await add(page, "sea lion, shrimp, ox, beer, cake, watermelon");
  await noticed(page, "Added SHRIMP and WATERMELON");
  assert.deepEqual(saved(server, "snacks"), ["CAKE", "SHRIMP", "WATERMELON"]);
  assert.equal(await page.getByLabel("Words to add").inputValue(), "sea lion, ox, beer");
  assert.match(await page.textContent("#editor .notes"), /“sea lion”.*“ox”.*“BEER”: blocked by the safety rules for kids/);
  assert.deepEqual(await shown(page, "#editor"), saved(server, "snacks"));
});

test("a download has the words that the list has now", async (t) => {
  const { page, server } = await visit(t);
  await openList(page, server, "sea", "TIDE\nWAVE\n");
  write(server, "sea.txt", "WAVE\nKELP\n");
  assert.deepEqual(wordsIn((await download(page, "Game text")).text), ["WAVE", "KELP"]);
  assert.deepEqual(await shown(page, "#editor"), ["WAVE", "KELP"]);
});

test("a saved list that the game cannot play says so, and a button fills just its gaps", async (t) => {
  const { page, server } = await visit(t);
  const { words } = await generate(server, "Ocean Life");
  await openList(page, server, "ocean_life");
  assert.equal(await note(page, "can’t play").count(), 0);
  await press(page, `Remove ${words[0]}`);
  await note(page, "The game can’t play this list: it needs 1 more word of four letters.").waitFor();
  await inspect(page, "editor");
  await press(page, "Fill the gaps");
  await noticed(page, "Added");
  assert.equal(await note(page, "can’t play").count(), 0);
  const now = saved(server, "ocean_life");
  assert.deepEqual(now.slice(0, -1), words.slice(1));
  assert.notEqual(now.at(-1), words[0]);
});

test("a hand-edited file is fixed with a button, and no shell command is shown", async (t) => {
  const { page, server } = await visit(t);
  const { words } = await generate(server, "Ocean Life", { save: false });
  write(server, "sea.txt", words.map((word, index) => `${index + 1}. ${word}\n`).join(""));
  await follow(page, "Saved lists");
  await follow(page, "needs fixing");
  await note(page, "the game can’t read it").waitFor();
  assert.doesNotMatch(await page.textContent("main"), /wrdler lists/);
  await press(page, "Fix the file");
  await noticed(page, "Fixed the file");
  assert.deepEqual(saved(server, "sea"), words);
  assert.equal(await page.locator("#editor .notes li").count(), 0);
});

test("filler and blocked words are marked, and blocked ones are not handed out", async (t) => {
  const { page, server } = await visit(t);
  write(server, "safety/block.txt", "squid\n");
  await openList(page, server, "sea", "TIDE\nDESK # filler\nSQUID\n");
  assert.deepEqual(await page.locator("#editor .name:has(.tag)").allTextContents(), ["DESK filler", "SQUID blocked"]);
  await inspect(page, "flagged");
  assert.deepEqual(wordsIn((await download(page, "Game text")).text), ["TIDE", "DESK"]);
  await noticed(page, /Left out.*SQUID/);
  await page.emulateMedia({ media: "print" });
  assert.doesNotMatch(await page.innerText("body"), /SQUID/);
  await page.emulateMedia({ media: "screen" });
  await press(page, "Remove blocked words");
  await noticed(page, "Removed SQUID");
  assert.deepEqual(saved(server, "sea"), ["TIDE", "DESK"]);
});
