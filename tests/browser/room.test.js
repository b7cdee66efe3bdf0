// What must stay readable and within reach where there is little room: names, paths, graphs and cards.
import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, Project, assertAccessible, lines, name, openPage, waitOnScreen } from "./support.js";

const FOLDER = "toolchain/libraries/CodeGenerators/BackEnds/GraphicsProcessors/Descriptions/Generated";
const STEM = "GraphicsProcessorGenRegisterInformation";
const CALLER = "a_caller_whose_name_fills_the_widest_box_";

const project = new Project({
  [`${FOLDER}/${STEM}Header.c`]: `int ${STEM}_one, ${STEM}_two;\n`,
  [`${FOLDER}/${STEM}Targets.c`]: "",
  "wide.c": `int far; int wide(void) { return ${"0 + ".repeat(60)}1 + far; }\n`,
  "numbers.c": `int numbers[] = {\n${lines(30000, () => "1000000,")}};\n`,
  "notes.txt": "No outline.\n",
  "calls.c": `void ${CALLER}0(void) {}\n${lines(5, (i) => `void ${CALLER}${i + 1}(void) { ${CALLER}${i}(); }`)}`,
  "family.cpp": `struct ${STEM}0 {};\n${lines(5, (i) => `struct ${STEM}${i + 1} : ${STEM}${i} {};`)}`,
  "insts.c": `enum { Load = 1 };
const struct inst { int flags; } insts[] = {
${lines(4000, (i) => `  {Load}, // INST_${i}`)}};
int after;
`,
});
const site = await project.serve();
const FILE = `src/${FOLDER}/${STEM}Header.c`;

const open = (t, path, width) => openPage(t, site.url + path, { viewport: { width, height: 800 } });
const idOf = (target) => JSON.parse(project.run("def", target, "--json")).symbols[0].id;
const widthOf = async (page, selector) => (await page.locator(selector).boundingBox()).width;

// The texts whose last letter is not what is drawn at its place.
const cutShort = (page, selector) =>
  page.locator(selector).evaluateAll((elements) =>
    elements
      .filter((element) => {
        const text = (element.querySelector("span") ?? element).lastChild;
        const end = document.createRange();
        end.setStart(text, text.length - 1);
        end.setEnd(text, text.length);
        const { x, y, width, height } = end.getBoundingClientRect();
        return !element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      })
      .map((element) => element.textContent),
  );

test("the tree and the outline show the ends of long names", async (t) => {
  const page = await open(t, FILE, 1280);
  assert.equal(await page.locator(".side a", { hasText: STEM }).count(), 4);
  assert.deepEqual(await cutShort(page, ".side a"), []);
});

test("a sidebar can be widened, and stays so on other pages", async (t) => {
  const page = await open(t, FILE, 1400);
  const usual = await widthOf(page, "#tree");
  const grip = page.getByRole("separator", { name: "Width of the tree" });
  await grip.hover();
  await page.mouse.down();
  await page.mouse.move(450, 300);
  await page.mouse.up();
  assert.equal(await widthOf(page, "#tree"), 450);
  await page.goto(`${site.url}src/calls.c`);
  assert.equal(await widthOf(page, "#tree"), 450);
  await grip.dblclick();
  assert.equal(await widthOf(page, "#tree"), usual);

  const outline = await widthOf(page, "#outline");
  await page.getByRole("separator", { name: "Width of the outline" }).press("ArrowLeft");
  assert.ok((await widthOf(page, "#outline")) > outline);
  await assertAccessible(page);
});

test("at any width, a page has the tree or its button, and not both", async (t) => {
  const page = await open(t, "", 1100);
  for (const [path, narrowest] of [[`src/${FOLDER}/`, 800], ["src/notes.txt", 1100], [FILE, 1300]]) {
    await page.goto(site.url + path);
    for (const width of [1300, 1100, 800, 390]) {
      await page.setViewportSize({ width, height: 800 });
      const shown = [await page.locator("#tree").isVisible(), await page.getByRole("button", { name: "Files" }).isVisible()];
      assert.deepEqual(shown, [width >= narrowest, width < narrowest], `${path} at ${width}`);
    }
    await page.getByRole("button", { name: "Files" }).click();
    await waitOnScreen(page.locator("#tree [aria-current]"));
  }
});

test("deep breadcrumbs keep their names whole", async (t) => {
  for (const width of [1200, 1000, 390]) {
    const page = await open(t, FILE, width);
    assert.deepEqual(await cutShort(page, "header ol :is(a, h1)"), [], `at ${width}`);
    assert.ok((await widthOf(page, "header input")) > 150);
    await assertAccessible(page);
  }
  assert.deepEqual(await cutShort(await open(t, FILE, 780), "header h1"), []);
});

test("a graph opens with its own symbol on the screen", async (t) => {
  for (const path of [`graph/${idOf(`${CALLER}0`)}?list=callers&depth=5`, `symbol/${idOf(`${STEM}4`)}`])
    for (const width of [1100, 430]) await waitOnScreen((await open(t, path, width)).locator(".centre"));
});

test("on a phone, the ends of a chain of calls have room to be typed", async (t) => {
  assert.ok((await widthOf(await open(t, "path", 390), "[name=from]")) > 150);
});

test("on a phone, the bar leads to the table that is in view", async (t) => {
  const page = await openPage(t, `${site.url}src/insts.c?line=3000#L3000`, PHONE);
  const link = page.getByRole("link", { name: "Table", exact: true });
  await link.tap({ trial: true });
  assert.ok((await link.boundingBox()).x < 330);
  await page.getByLabel("Go to line").fill("4004");
  await page.keyboard.press("Enter");
  await link.waitFor({ state: "hidden" });
  await page.goBack();
  await link.tap();
  await page.locator("#rows").waitFor();
});

test("a held finger opens a name's card, which leads to its row", async (t) => {
  const page = await openPage(t, `${site.url}src/insts.c?line=3000#L3000`, PHONE);
  const { x, y } = await waitOnScreen(name(page, 3000, "Load"));
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 8, y: y + 6 }] });
  const card = page.getByRole("dialog");
  await card.waitFor();
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await card.getByRole("link", { name: /INST_2997/ }).tap();
  await page.locator("#R2997:target").waitFor();
});

test("a tap is not taken for holding, even if the page is busy for as long", async (t) => {
  const page = await openPage(t, `${site.url}src/insts.c?line=3000#L3000`, PHONE);
  await page.evaluate(() =>
    addEventListener("pointerdown", () => {
      for (const start = Date.now(); Date.now() - start < 700; );
    }),
  );
  await name(page, 3000, "Load").tap();
  await page.waitForURL(/#L1$/);
});

test("on a phone, a line that a search found shows its match", async (t) => {
  const page = await open(t, `search?q=${encodeURIComponent("1 + far")}`, 390);
  await page.locator("#text a.result").click();
  await page.waitForURL(/wide\.c/);
  await waitOnScreen(page.locator("#L1").getByRole("link", { name: "far", exact: true }).last());
});

test("the outline widens by a quick drag, and knows a table far into its numbers", async (t) => {
  const page = await open(t, "src/numbers.c?line=29000#L29000", 1400);
  await page.locator("#outline [aria-current]").getByText("numbers").waitFor();
  const grip = await page.getByRole("separator", { name: "Width of the outline" }).boundingBox();
  const [x, y] = [grip.x + grip.width / 2, 400];
  const before = await widthOf(page, "#outline");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 250, y, { steps: 5 });
  await page.mouse.up();
  assert.ok((await widthOf(page, "#outline")) > before + 240);
});
