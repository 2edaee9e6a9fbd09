import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { example } from "./workspace.mjs";

const MARKUP = '<img src="x.png" onerror="document.title=1"></style><script>document.title=2</script>';

test("the example's report is whole, loads nothing, and shows markup as text", async (t) => {
  const { root, lessons } = example(t);
  lessons("edit", "L-bh6dpprz", "--text", `Never trust ${MARKUP} or ${"long".repeat(60)}`);
  lessons("reject", "L-61cn9yb6", "--reason", MARKUP);
  lessons("report", "--out", "report.html");
  const url = pathToFileURL(join(root, "report.html")).href;

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  t.after(() => browser.close());
  const backgrounds = new Set();
  for (const [width, colorScheme] of [
    [1280, "light"],
    [320, "dark"],
  ]) {
    // Without its policy, the page must be as harmless.
    const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme, bypassCSP: true });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    // Many Linux desktops fall back on this font, which is wider than most.
    await page.addStyleTag({ content: '* { font-family: "DejaVu Sans" !important; }' });
    const texts = (selector) => page.locator(selector).allTextContents();

    assert.deepEqual(await texts("#board h2"), ["new 0", "active 2", "decaying 1", "inactive 3"]);
    assert.deepEqual(await texts("#funnel li b"), ["11", "10", "6", "4", "1"]);
    assert.match((await texts("#debt"))[0], /Say which tests were run/);
    assert.equal(await page.locator("article svg.chart").count(), 6);
    assert.ok((await texts("#L-bh6dpprz h3"))[0].includes(MARKUP));
    assert.ok((await texts("#L-61cn9yb6 dd")).includes(MARKUP));
    assert.equal(await page.locator("script, img").count(), 0);
    assert.match(await page.title(), /^Lessons of shop/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.deepEqual(requests, [url]);
    backgrounds.add(await page.evaluate(() => document.defaultView.getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
});
