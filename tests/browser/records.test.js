// A record's page, with the diagram of its encoding.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const project = new Project(
  {
    "toy/Toy.td": `class Inst<bits<4> op> {
  bit IsALU = 1;
  list<list<string>> ANameAsLongAsThoseOfTheLargerBackEnds = [["a"]];
  bits<8> Packed = 0;
  let Packed{1} = IsALU;
  bits<4> dst;
  bits<36> imm;
  field bits<48> Code;
  let Code{47-44} = op;
  let Code{43-40} = dst;
  let Code{35-0} = imm;
}
def ADD : Inst<6>;
`,
    "build/CMakeCache.txt": "",
    "build/build.ninja": "  COMMAND = tblgen -gen-x ../toy/Toy.td -o Toy.inc\n",
    "build/Toy.inc": `/* TableGen'erated file */
const struct { int Packed; } Insts[] = {
  { 2 }, // ADD
};
`,
    "a.c": '#include "build/Toy.inc"\n',
  },
  { options: ["--tablegen", "llvm-tblgen-19"] },
);
const site = await project.serve();
const url = `${site.url}table/${JSON.parse(project.run("def", "Insts", "--json")).symbols[0].id}`;

test("a row leads to its record, whose boxes are as wide as their bits", async (t) => {
  const page = await openPage(t, url);
  await assertAccessible(page);
  await page.click("#R0 .label a");
  await page.waitForSelector(".encoding");
  const boxes = await page.locator(".encoding td").evaluateAll((cells) =>
    cells.map((cell) => [cell.firstChild?.textContent, cell.getBoundingClientRect().width]),
  );
  const bit = Number(boxes[0][1]) / 4;
  assert.deepEqual(
    boxes.map(([text, width]) => [text, Math.round(Number(width) / bit)]),
    [["0110", 4], ["dst", 4], ["?", 4], ["imm", 4], ["imm", 32]],
  );
  await assertAccessible(page);
});

test("on a phone only the diagram scrolls sideways", async (t) => {
  const page = await openPage(t, url, { viewport: { width: 360, height: 640 } });
  await page.click("#R0 .label a");
  await page.waitForSelector(".encoding");
  assert.ok(await page.locator(".encoding").evaluate((it) => it.scrollWidth > it.clientWidth));
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  const value = await page.locator("#fields td", { hasText: "Code{35-0} = imm" }).boundingBox();
  assert.ok(value.x + value.width <= 360 && value.height < 100, "the four lines of a value fit");
  await assertAccessible(page);
});
