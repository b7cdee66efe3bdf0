// A page that stays open while the index is updated.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const use = (name) => `int one(void), two(void);\nint use(void) { return ${name}(); }\n`;
const BOTH = "int one(void) { return 1; }\nint two(void) { return 2; }\n";

async function open(t, files, path) {
  const project = new Project(files);
  const page = await openPage(t, `${(await project.serve()).url}src/${path}`);
  const update = (changed) => {
    project.write(changed);
    project.run("index", "--root", ".");
  };
  return { page, update };
}

test("a card is of the name under the pointer, or says that the file changed", async (t) => {
  const { page, update } = await open(t, { "a.c": use("one"), "b.c": BOTH }, "a.c");
  update({ "b.c": `\n${BOTH}` });
  await page.hover("#L2 a.r");
  assert.match(await page.locator("#card:visible").textContent(), /^one.*b\.c:2/s);
  await page.keyboard.press("Escape");
  await page.mouse.move(0, 0);
  update({ "a.c": use("two") });
  await page.hover("#L2 a.r");
  assert.match(await page.locator("#card:visible").textContent(), /^The file has changed/);
});

test("a link to a line says if its file has changed", async (t) => {
  const { page, update } = await open(t, { "a.c": use("one"), "b.c": BOTH }, "a.c");
  async function follow() {
    await page.click("#L2 a.r");
    await page.waitForURL(/b\.c\?line=1#L1$/);
  }
  await follow();
  assert.equal(await page.locator(".moved").count(), 0);
  await page.goBack();
  update({ "b.c": `int other;\n${BOTH}` });
  await follow();
  assert.match(await page.getByRole("alert").textContent(), /has changed/);
  await assertAccessible(page);
});

test("a long file gets no window of another text", async (t) => {
  const { page, update } = await open(t, { "a.c": use("one"), "long.txt": "old\n".repeat(20000) }, "long.txt");
  update({ "long.txt": "new\n".repeat(20000) });
  await page.keyboard.press("End");
  await page.getByText("The file has changed").waitFor();
  assert.doesNotMatch(await page.locator("#code").textContent(), /new/);
});
