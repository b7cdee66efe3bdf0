// A symbol's page, the graphs and the reports.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
const project = new Project({
  "shape.h": `#pragma once
struct Shape { virtual int area(); char tag; int sides; unsigned filled : 1; };
extern int count;
int measure(Shape &shape);
`,
  "lib/shape.cpp": `#include "../shape.h"
int count;
int Shape::area() { return count++; }
int measure(Shape &shape) { return shape.area(); }
${lines(12, (i) => `struct Kind${i} : Shape { int area() override { return count; } };`)}
enum Many { ${lines(40, (i) => `ITEM_${i},`)} };
`,
  "main.cpp": `#include "shape.h"
namespace outer_namespace_with_a_long_name {
int a_function_whose_name_is_far_too_long_for_any_box(Shape &shape) { return measure(shape); }
}
int main() { return count; }
`,
  "broken.c": "int broken(void) { return missing; }\n",
});
const site = await project.serve();
const idOf = (name) => JSON.parse(project.run("def", name, "--json")).symbols[0].id;
const symbolUrl = (name) => `${site.url}symbol/${idOf(name)}`;

const pages = {
  "a class": symbolUrl("shape.h:2:8"),
  "filtered uses": `${symbolUrl("count")}?origin=written`,
  "a call graph": `${site.url}graph/${idOf("measure")}?depth=2`,
  "chains of calls": `${site.url}path?from=a_function_whose_name_is_far_too_long_for_any_box&to=Kind3::area`,
  includes: `${site.url}includes/shape.h`,
  "doubtful code": `${site.url}unused/?list=doubtful`,
  health: `${site.url}health`,
};

for (const [name, url] of Object.entries(pages)) {
  test(`the page of ${name} is accessible, and fits a phone`, async (t) => {
    const page = await openPage(t, url);
    assert.notEqual(await page.locator("h1").textContent(), "Not found");
    await assertAccessible(page);
    await page.setViewportSize({ width: 360, height: 640 });
    assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360);
  });
}

test("filters add up without JavaScript", async (t) => {
  const page = await openPage(t, symbolUrl("count"), { javaScriptEnabled: false });
  await page.getByRole("link", { name: "read 14" }).click();
  await page.getByLabel("Path", { exact: true }).fill("-lib/");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.waitForURL(/role=read&path=-lib/);
  assert.deepEqual(await page.locator("#references h3").allTextContents(), ["main.cpp"]);
});

test("names fit their boxes, indirect calls are dashed, and boxes are links", async (t) => {
  const page = await openPage(t, pages["a call graph"]);
  const boxes = await page.locator(".node").evaluateAll((nodes) =>
    nodes.map((node) => {
      const [rect, text] = [node.querySelector("rect"), node.querySelector("text")];
      return {
        fits: text.getBoundingClientRect().right < rect.getBoundingClientRect().right,
        dashed: globalThis.getComputedStyle(rect).strokeDasharray !== "none",
      };
    }),
  );
  assert.ok(boxes.every((box) => box.fits));
  assert.equal(boxes.filter((box) => box.dashed).length, 12);
  await page.locator(".node", { hasText: "Kind3::area" }).click();
  await page.waitForURL(symbolUrl("Kind3::area"));
});

test("the contents unfold a long list", async (t) => {
  const page = await openPage(t, symbolUrl("Many"), { javaScriptEnabled: false });
  const last = page.locator("#members a", { hasText: "ITEM_39" });
  assert.equal(await last.isVisible(), false);
  await page.getByRole("link", { name: "Enumerators 40" }).click();
  await last.waitFor();
});
