// The reader's place in a file, whole or in windows: through jumps, Back, resizing and bad networks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { PHONE, Project, assertAccessible, lines, name, openPage, waitInView, waitOnScreen } from "./support.js";

// Line 2 defines `near`, whose name stands far to the right, and line 3 `first`. From line 5 on, each
// line calls one of them and `other`. Every seventh wraps on a wide screen.
const source = (prefix, rows) => `int other(void);
/* ${"far ".repeat(20)}*/ static int near(void) { return 0; }
static int first(void) { return 0; }
void ${prefix}(void) {
${lines(rows, (i) => `  other(); near(); /* ${"wide ".repeat(i % 7 ? 12 : 40)}*/ first();`)}}
`;
const project = new Project({
  "other.c": `/* ${"far ".repeat(20)}*/ int other(void) { return 0; }\n`,
  "whole.c": source("whole", 400),
  "middling.c": lines(3100, (i) => `int number_${i};`),
  "long.c": source("longer", 12000),
  "dense.txt": lines(600, () => "word ".repeat(40)),
});
const site = await project.serve();

const open = (t, path, options) => openPage(t, `${site.url}src/${path}`, options);
const topOf = async (page, line) => (await waitInView(page, line)).y;
const assertNear = (found, wanted) => assert.ok(Math.abs(found - wanted) < 2, `${found} is not ${wanted}`);

// The line and the text of what has the focus.
const focused = (page) =>
  page.evaluate(() => `${document.activeElement.closest("#code div")?.id} ${document.activeElement.textContent}`);

async function assertTabStartsAt(page, line) {
  const top = await topOf(page, line);
  await page.keyboard.press("Tab");
  assert.equal(await focused(page), `L${line} ${line}`);
  assertNear(await topOf(page, line), top);
}

// Scrolls by hand, to a line that is loaded.
async function scrollTo(page, line) {
  await page.locator(`#L${line}`).evaluate((row) => row.scrollIntoView({ block: "center" }));
  return topOf(page, line);
}

for (const [file, line] of [["whole.c", 200], ["long.c", 11100]]) {
  for (const [callee, url] of [["near", /#L2$/], ["other", /other\.c/]]) {
    test(`${file}: with a range chosen, Back returns to the call of ${callee}, and focuses it`, async (t) => {
      const page = await open(t, `${file}?line=${line}#L${line}-L${line + 3}`);
      await waitInView(page, line);
      const top = await scrollTo(page, line + 100);
      await name(page, line + 100, callee).click();
      await page.waitForURL(url);
      await assertTabStartsAt(page, callee === "near" ? 2 : 1);
      await page.goBack();
      assertNear(await topOf(page, line + 100), top);
      assert.equal(await focused(page), `L${line + 100} ${callee}`);
      assert.equal(await page.locator(".chosen").count(), 4);
      await page.reload();
      assertNear(await topOf(page, line + 100), top);
      await page.goForward();
      await waitInView(page, callee === "near" ? 2 : 1);
    });
  }

  test(`${file}: "Skip to the code" leads to the lines in view`, async (t) => {
    const page = await open(t, `${file}?line=${line}#L${line}`);
    await waitInView(page, line);
    await page.getByRole("link", { name: "Skip to the code" }).focus();
    await page.keyboard.press("Enter");
    await assertTabStartsAt(page, line);
  });

  test(`${file}: a change of width keeps the place`, async (t) => {
    const page = await open(t, `${file}?line=${line}#L${line}`);
    await waitInView(page, line);
    await scrollTo(page, line + 60);
    for (const width of [600, 1280, 800, 390, 1600]) {
      await page.screenshot(); // a frame is drawn, so the page has seen what went before
      await page.setViewportSize({ width, height: 720 });
      await page.screenshot();
      await waitInView(page, line + 54);
    }
  });

  test(`${file}: on a phone, a jump shows the name, and Back shows the call`, async (t) => {
    const page = await open(t, `${file}?line=${line}#L${line}`, PHONE);
    await waitInView(page, line);
    for (const [callee, home] of [["first", 3], ["near", 2], ["other", 1]]) {
      await name(page, line, callee).tap();
      await page.waitForURL(new RegExp(`#L${home}$`));
      await waitOnScreen(name(page, home, callee));
      await page.goBack();
      await waitOnScreen(name(page, line, callee));
    }
  });
}

test("a change of width keeps the place in a list, too", async (t) => {
  const { id } = JSON.parse(project.run("def", "other", "--json")).symbols[0];
  const page = await openPage(t, `${site.url}symbol/${id}`);
  const items = page.locator("#references li");
  await items.nth(301).evaluate((item) => item.scrollIntoView());
  for (const width of [600, 1280]) {
    await page.screenshot();
    await page.setViewportSize({ width, height: 720 });
    await waitOnScreen(items.nth(302));
  }
});

test("on a phone without scripts, a jump shows the start of its line", async (t) => {
  const page = await open(t, "whole.c#L200", { ...PHONE, javaScriptEnabled: false });
  await name(page, 200, "first").tap();
  await waitOnScreen(name(page, 3, "first"));
});

test("an exported page keeps the place too", async (t) => {
  const small = new Project({ "whole.c": source("whole", 400) });
  small.run("export", "html", `${small.outside}/site`);
  const page = await openPage(t, `${pathToFileURL(`${small.outside}/site/src/whole.c.html`)}#L200-L203`);
  await waitInView(page, 200);
  const top = await scrollTo(page, 300);
  await name(page, 300, "near").click();
  await assertTabStartsAt(page, 2);
  assert.match(page.url(), /whole\.c\.html#L2$/);
  await page.goBack();
  assertNear(await topOf(page, 300), top);
});

for (const javaScriptEnabled of [true, false])
  test(`"Go to line" takes groups of thousands, ${javaScriptEnabled ? "with" : "without"} scripts`, async (t) => {
    const page = await open(t, "long.c", { javaScriptEnabled });
    for (const [typed, line] of [["9,000", 9000], [" 10 500 ", 10500], ["7.300", 7300], ["90,000", 12005]]) {
      await page.getByLabel("Go to line").fill(typed);
      await page.keyboard.press("Enter");
      await page.locator(`#L${line}`).waitFor();
      if (line < 12000) await waitInView(page, line);
      if (line < 12000 && javaScriptEnabled) await assertTabStartsAt(page, line);
    }
  });

for (const [screen, options] of [["a desktop", {}], ["a phone", PHONE]])
  test(`on ${screen}, a request that hangs holds up no other, is told of, and can be made again`, async (t) => {
    const page = await open(t, "", options);
    await page.clock.install();
    await page.route("**/lines/long.c?line=5001", () => {});
    await page.goto(`${site.url}src/long.c`);
    const go = async (line) => {
      await page.getByLabel("Go to line").fill(String(line));
      await page.keyboard.press("Enter");
    };
    await go(5100);
    await waitOnScreen(page.getByText("Loading…"));
    await go(9000);
    await page.locator("#L9200").waitFor();
    assert.equal(await page.getByRole("status").textContent(), "");

    await page.goBack();
    await page.getByText("Loading…").waitFor();
    await page.clock.fastForward(60_000);
    await waitOnScreen(page.getByText("Some lines could not be loaded."));
    await page.unrouteAll();
    await page.getByRole("button", { name: "Try again" }).click();
    await assertTabStartsAt(page, 5100);
    assert.equal(await page.getByRole("status").textContent(), "");
  });

test("a file that would make a heavy page comes in windows", async () => {
  for (const [file, isWhole] of [["whole.c", true], ["middling.c", false], ["dense.txt", false]]) {
    const text = await (await fetch(`${site.url}src/${file}`)).text();
    assert.equal(text.includes("id=L400>"), isWhole, file);
    assert.ok(text.length < 200_000, file);
  }
});

test("Find gets all the lines, or is told that it cannot", async (t) => {
  const page = await open(t, "middling.c?line=2000#L2000");
  const top = await topOf(page, 2000);
  await page.keyboard.press("Control+f");
  for (let line = 1; line < 3100; line += 250) await page.locator(`#L${line}`).waitFor();
  assert.equal(await page.locator("#code div").count(), 3100);
  assertNear(await topOf(page, 2000), top);

  const phone = await open(t, "dense.txt", PHONE);
  await phone.getByRole("button", { name: "Load all" }).tap();
  await phone.locator("#L600").waitFor();

  const long = await open(t, "long.c");
  await long.keyboard.press("Control+f");
  await waitOnScreen(long.getByText("Find sees only nearby lines"));
  await assertAccessible(long);
});
