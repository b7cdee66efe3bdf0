// A table's page, and the way to it from a positional value.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const row = (i) => `{${i}, ${i % 3 ? "Store" : "Load | Store"}, pair}, // INST_${i}`;
const project = new Project({
  "insts.c": `enum { Load = 1, Store = 2 };
struct operand { int kind; };
struct inst { int opcode; unsigned flags; const struct operand *operands; };
static const struct operand pair[] = {{71}, {82}};
const struct inst insts[] = {
${Array.from({ length: 60 }, (_, i) => row(i)).join("\n")}
};
`,
});
const site = await project.serve();
const url = `${site.url}table/${JSON.parse(project.run("def", "insts", "--json")).symbols[0].id}`;

test("an operand list opens under its row, and closes again", async (t) => {
  const page = await openPage(t, url);
  await page.click("#R2 .opens");
  await page.waitForSelector("#R2 + .opened");
  assert.deepEqual(await page.locator(".opened tbody td").allTextContents(), ["71", "82"]);
  assert.equal(page.url(), url);
  await assertAccessible(page);
  await page.click("#R2 .opens");
  assert.equal(await page.locator(".opened").count(), 0);
});

test("the headings stay in view, and only the rows scroll sideways", async (t) => {
  const page = await openPage(t, `${url}#R59`, { viewport: { width: 360, height: 640 } });
  const box = await page.locator("#rows").boundingBox();
  const heading = await page.locator("thead th").first().boundingBox();
  assert.ok(await page.locator("#rows").evaluate((rows) => rows.scrollTop > 0));
  assert.ok(Math.abs(heading.y - box.y) <= 2);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
});

test("filtering, sorting and operand lists need no JavaScript", async (t) => {
  const page = await openPage(t, url, { javaScriptEnabled: false });
  await page.selectOption("[name=field]", "flags");
  await page.fill("[name=value]", "Load");
  await page.click("#filter button");
  await page.waitForSelector(".condition");
  assert.match(await page.textContent("#total"), /^20 of 60 rows/);
  await page.click("thead >> text=opcode");
  await page.click("[aria-sort=ascending] a");
  await page.waitForSelector("[aria-sort=descending]");
  assert.equal(await page.locator(".label").first().textContent(), "INST_57");
  await page.click("#R57 .opens");
  await page.waitForSelector("h1 >> text=pair");
});

test("hovering a positional value names its field, and leads to its row", async (t) => {
  const page = await openPage(t, `${site.url}src/insts.c`);
  await page.locator("#L7 a", { hasText: "Store" }).hover();
  await page.waitForSelector("#cell >> text=flags");
  await page.keyboard.press("Escape");
  await page.locator("#L6 a.r").first().hover();
  await page.waitForSelector("#cell >> text=opcode");
  await page.click("#cell >> text=INST_0");
  await page.waitForSelector("#R0:target");
});
