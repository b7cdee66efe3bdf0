// The site under a base path, and the page for what is not there.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const project = new Project({
  "lib/add.c": "int add(int a, int b) { return a + b; }\n",
  "main.c": "int add(int, int);\nint main(void) { return add(1, 2); }\n",
});
const site = await project.serve("--base-path", "/team/code");

test("links, styles and scripts all stay under the base path", async (t) => {
  const page = await openPage(t, site.url);
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.goto(`${site.url}src/main.c`);
  await page.locator("#L2").getByRole("link", { name: "add", exact: true }).click();
  await page.waitForURL(/lib\/add\.c/);
  assert.deepEqual(asked.filter((url) => !url.startsWith(site.url)), []);
});

test("a file that has moved is offered under its new path", async (t) => {
  const page = await openPage(t, `${site.url}src/old/add.c`);
  await assertAccessible(page);
  await page.getByRole("link", { name: "lib/add.c" }).click();
  await page.waitForURL(`${site.url}src/lib/add.c`);
});
