// Retakes the README's picture. The optional argument is a catalog model that has been pulled.

const path = require("node:path");
const { ROOT, launch, serve } = require("./support.cjs");

async function main(model = "dictionary") {
  const [server, browser] = await Promise.all([serve(process.env), launch()]);
  try {
    const page = await browser.newPage({ viewport: { width: 1120, height: 900 }, deviceScaleFactor: 1.5 });
    page.setDefaultTimeout(60_000);
    await page.goto(server.url);
    await page.fill("#topic", "Ocean Life");
    await page.getByText("More options").click();
    await page.getByLabel("Model").selectOption(model);
    await page.getByRole("textbox", { name: "Seed" }).fill("42");
    await page.getByText("More options").click();
    await page.getByRole("button", { name: "Make a list" }).click();
    await page.locator("#result").getByLabel("Show meanings").check();
    await page.mouse.move(0, 0);
    await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: path.join(ROOT, "docs/page.png") });
  } finally {
    await Promise.all([server.stop(), browser.close()]);
  }
}

main(process.argv[2]);
