// The keyboard, a small phone, and paper.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { PHONE, artifact, button, fits, focused, inspect, make, noticed, openList, press, saved, shown, visit } = require("./steps.cjs");

/** In pixels, between the margins. */
const A4_TEXT_WIDTH = 680;

test("the keyboard alone makes, swaps and saves a list", async (t) => {
  const { page, server } = await visit(t);
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await page.waitForSelector("#model option[value=dictionary]", { state: "attached" });
  await page.keyboard.type("Weather");
  await keys("Enter");
  await page.waitForSelector("#result .word");
  const words = await shown(page);
  const tabTo = async (name, key) => {
    for (let stops = 0; (await focused(page)) !== name; stops++) {
      assert.ok(stops < 10, `${name} is too far away`);
      await keys(key);
    }
  };
  await tabTo(`Swap ${words[0]}`, "Tab");
  await keys("ArrowDown", "ArrowRight");
  assert.equal(await focused(page), `Swap ${words[26]}`);
  await keys("Enter");
  await noticed(page, "Swapped");
  assert.equal(await focused(page), `Swap ${(await shown(page))[26]}`);
  await tabTo("Save list", "Shift+Tab");
  await keys("Enter");
  await noticed(page, "Saved 75");
  assert.deepEqual(saved(server, "weather"), await shown(page));
});


test("it fits a small phone, even with the longest topic and the longest words", async (t) => {
  const { page, server } = await visit(t, PHONE);
  await inspect(page, "phone-welcome");
  await make(page, "On the Farm");
  const first = page.locator("#result .act").first();
  assert.ok((await first.boundingBox()).height >= 44);
  await first.tap();
  await noticed(page, "Swapped");
  await page.locator("#result .menu summary").tap();
  assert.ok((await button(page, "Spreadsheet (CSV)").boundingBox()).x >= 0);
  await inspect(page, "phone");
  await make(page, "w".repeat(200));
  assert.ok(await fits(page));
  await openList(page, server, "long", "PHOTOSYNTHESIS\nACCOMPLISHMENTS # filler\nLEAF\n");
  await inspect(page, "phone-editor");
});

test("75 words print on one sheet, and nothing crosses its edge", async (t) => {
  const { page } = await visit(t, { viewport: { width: A4_TEXT_WIDTH, height: 900 } });
  await make(page, "xqzzv");
  await page.evaluate(() => (window.print = () => (document.title = "printed")));
  await press(page, "Print");
  await page.waitForFunction(() => document.title === "printed");
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  assert.equal(await page.locator("button:visible, input:visible").count(), 0);
  const overflowing = await page.$$eval("#result .board *", (nodes) =>
    nodes.filter((node) => node.getBoundingClientRect().right > node.closest("section").getBoundingClientRect().right + 0.5).map((node) => node.outerHTML),
  );
  assert.deepEqual(overflowing, []);
  assert.ok(await fits(page));
  for (const format of ["A4", "Letter"]) {
    const pdf = await page.pdf({ format, path: artifact(`print-${format}.pdf`) });
    assert.equal(pdf.toString("latin1").match(/\/Type \/Page\b/g).length, 1);
  }
});

test("meanings that are shown are printed, without the invitation to add one", async (t) => {
  const { page, server } = await visit(t);
  await openList(page, server, "plants", "# Plants\nCHLOROPHYLL # clue: what makes a leaf green\nXQZZV\n");
  await page.emulateMedia({ media: "print" });
  const text = await page.innerText("body");
  assert.match(text, /CHLOROPHYLL.*what makes a leaf green.*XQZZV/s);
  assert.doesNotMatch(text, /Add a meaning|\.txt/);
});
