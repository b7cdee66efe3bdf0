// The search box, its suggestions and the page of results.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const files = {
  "frame.c": "int frame_size;\nint get_frame_index(void) { return frame_size; }\n",
  "many.c": Array.from({ length: 120 }, (_, number) => `int row${number};\n`).join(""),
  "notes.txt": `frame\na <b>tag</b>\n${"x".repeat(5000)} needle ${"y".repeat(5000)}\n`,
};
const project = new Project(files, { options: ["--exclude", "*.json"] });
const site = await project.serve("--base-path", "/code");

const search = (text) => `${site.url}search?q=${encodeURIComponent(text)}`;
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const isInBox = (page) => page.evaluate(() => document.activeElement.name === "q");

test("a slash goes to the box, and the arrows choose a suggestion", async (t) => {
  const page = await openPage(t, `${site.url}src/many.c`);
  await page.keyboard.type("/frame");
  const box = page.getByRole("combobox");
  assert.equal(await box.inputValue(), "frame");
  await page.getByRole("option").nth(2).waitFor();
  assert.deepEqual(await page.locator("[role=option] b").allTextContents(), [
    "frame_size",
    "get_frame_index",
    "frame.c",
  ]);
  for (const key of ["ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  const chosen = page.getByRole("option", { selected: true });
  assert.equal(await box.getAttribute("aria-activedescendant"), await chosen.getAttribute("id"));
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { level: 1, name: "get_frame_index" }).waitFor();
});

test("Escape closes the suggestions, and a click follows one", async (t) => {
  const page = await openPage(t, site.url);
  await page.keyboard.type("/frame.");
  await page.getByRole("option").first().waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await page.getByRole("combobox").getAttribute("aria-expanded"), "false");
  await page.keyboard.type("c");
  await page.getByRole("option").click();
  await page.waitForURL(`${site.url}src/frame.c`);
});

test("results work by keyboard", async (t) => {
  const page = await openPage(t, site.url);
  await page.keyboard.type("/frame\n");
  await page.waitForURL(search("frame"));
  await assertAccessible(page);
  await page.keyboard.press("ArrowDown");
  assert.equal(await focused(page), "frame_size");
  await page.keyboard.press("Escape");
  assert.ok(await isInBox(page));
  for (let step = 0; step < 6; step++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  assert.match(await focused(page), /^2 /);
  await page.keyboard.press("Enter");
  await page.waitForURL(/frame\.c.*#L2$/);
});

test("without JavaScript, the form searches and results come in pages", async (t) => {
  const page = await openPage(t, site.url, { javaScriptEnabled: false });
  await page.getByRole("searchbox").fill("row");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Next" }).click();
  await page.waitForURL(/page=2/);
  assert.equal(await page.locator("#text mark").count(), 20);
  await page.goBack();
  await page.getByRole("link", { name: "All 120 symbols" }).click();
  await page.waitForURL(/kind/);
  assert.equal(await page.locator("#symbols li").count(), 100);
});

test("a match is marked, as text, and a long line is cut around it", async (t) => {
  const page = await openPage(t, search("<b>tag"));
  assert.equal(await page.locator("#text mark").textContent(), "<b>tag");
  await page.goto(search("needle"));
  assert.match(await page.locator("#text code").textContent(), /^…x{119} needle y{273}…$/);
});

test("a bad regex is pointed at, beside the help", async (t) => {
  const page = await openPage(t, search("/ab)c/"));
  assert.equal(await page.getByRole("alert").locator("mark").textContent(), ")");
  await page.getByRole("heading", { name: "How to search" }).waitFor();
  await assertAccessible(page);
});

test("on a phone, a suggestion shows all of its name", async (t) => {
  const name = "a_name_that_is_far_too_long_for_one_row_of_a_narrow_screen";
  const long = new Project({ "some/deep/folder/a.cpp": `namespace outer::inner { int ${name}; }\n` });
  const page = await openPage(t, (await long.serve()).url, { viewport: { width: 360, height: 640 } });
  await page.getByRole("combobox").fill("narrow_screen");
  const shown = page.locator("[role=option] b");
  assert.equal(await shown.textContent(), `outer::inner::${name}`);
  const box = await shown.boundingBox();
  assert.ok(box.x >= 0 && box.x + box.width <= 360);
  assert.ok(await shown.evaluate((it) => it.scrollWidth <= it.clientWidth));
});
