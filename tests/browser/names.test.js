// Links and lists by name, served and exported.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Project, assertAccessible, openPage } from "./support.js";

const project = new Project({ "a.c": "int poll(void) { return 0; }\nint main(void) { poll(); }\n" });
project.write({ "win.c": "int wake(void) { return poll(); }\nint rest(void) { return wake(); }\n" });
project.run("index", "--guess", "none");
project.run("export", "html", "../site");
const served = (await project.serve()).url;
const exported = pathToFileURL(path.join(project.outside, "site/")).href;

const lineStyle = (link) => link.evaluate((it) => getComputedStyle(it).textDecorationStyle);

test("a link by name is dotted, and works without scripts", async (t) => {
  for (const url of [`${served}src/win.c`, `${exported}src/win.c.html`]) {
    const page = await openPage(t, url, { javaScriptEnabled: false });
    const word = page.locator("#L1").getByText("poll");
    assert.equal(await lineStyle(word), "dotted");
    await word.click();
    assert.equal(await lineStyle(page.locator("#L2").getByText("poll")), "solid");
  }
});

test("its card says so", async (t) => {
  const page = await openPage(t, `${served}src/win.c`);
  await page.locator("#L1").getByText("poll").hover();
  await page.locator("#card").getByText("linked by name").waitFor();
  await assertAccessible(page);
});

test("an exported site finds a name, and lists its uses apart", async (t) => {
  const page = await openPage(t, `${exported}search.html?q=wake`);
  await page.getByText("function, by name").waitFor();
  await page.locator("a.result").click();
  await page.locator("#by-name").getByText("In 1 file").waitFor();
  assert.equal(await page.locator("h1").textContent(), "wake function by name");
  assert.match(await page.locator("#by-name .line").textContent(), /return wake\(\)/);
  await assertAccessible(page);
});
