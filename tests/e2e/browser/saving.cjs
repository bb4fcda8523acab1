// Saving a new list, above all onto one that exists.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { button, follow, inspect, make, note, noticed, post, press, saved, shown, sorted, swap, textOf, visit, write } = require("./steps.cjs");

test("Add and Replace each say what the list then holds, and a save can be undone", async (t) => {
  const { page, server } = await visit(t);
  await make(page, "Ocean Life");
  const first = await shown(page);
  await press(page, "Save list");
  await noticed(page, "Saved 75 words as “Ocean Life”");
  assert.deepEqual(saved(server, "ocean_life"), first);

  await swap(page, first[0]);
  await press(page, "Save list");
  await page.getByText(`keeps its own, even ${first[0]}, which you left out`).waitFor();
  await inspect(page, "add-or-replace");
  await press(page, "Add to it");
  await noticed(page, "now holds");
  const merged = saved(server, "ocean_life");
  assert.ok(merged.includes(first[0]));
  await note(page, `now holds ${merged.length} words`).waitFor();
  await note(page, `still has ${first[0]}`).waitFor();

  await press(page, "Saved ✓");
  await press(page, "Replace it");
  await button(page, "Replace it").waitFor({ state: "hidden" });
  await note(page, "still has").waitFor({ state: "hidden" });
  await noticed(page, "now holds 75 words");
  assert.deepEqual(sorted(saved(server, "ocean_life")), sorted(await shown(page)));
  await page.click("#notice-action");
  await noticed(page, "The save was undone");
  assert.deepEqual(saved(server, "ocean_life"), merged);
});

test("Replace takes out the words that are excluded, or blocked for kids", async (t) => {
  const { page, server } = await visit(t);
  await post(server, "lists/food/words", { words: ["beer", "cake"] });
  await make(page, "Food", { Audience: "kids", "Words to leave out": "cake" });
  await press(page, "Save list");
  await page.getByText("and lose CAKE and BEER").waitFor();
  await page.getByText("not chosen for young kids").waitFor();
  await press(page, "Replace it");
  await noticed(page, "2 removed");
  assert.deepEqual(saved(server, "food"), await shown(page));
});

test("Cancel and Save as leave the existing list alone", async (t) => {
  const { page, server } = await visit(t);
  write(server, "weather.txt", "RAIN\n");
  write(server, "week_1.txt", "SNOW\n");
  await make(page, "Weather");
  await press(page, "Save list");
  await press(page, "Cancel");
  await press(page, "Save list");
  await page.getByLabel("Another name").fill("Week 1");
  await page.keyboard.press("Enter");
  await page.getByText("There is already a list named “Week 1”").waitFor();
  await page.getByLabel("Another name").fill("Week 2");
  await page.keyboard.press("Enter");
  await noticed(page, "Saved 75 words as “Week 2”");
  assert.deepEqual([textOf(server, "weather"), textOf(server, "week_1")], ["RAIN\n", "SNOW\n"]);
  const words = await shown(page);
  await follow(page, "Open the saved list");
  await page.waitForSelector("#editor .word");
  assert.deepEqual(await shown(page, "#editor"), words);
});
