// A macro's card, the page of its expansion, and the remarks on conditional regions.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const project = new Project({
  "swap.h": `#pragma once
#define SWAP(a, b) do { WORD kept = a; a = b; b = kept; } while (0)
static inline void flip(WORD *p) { SWAP(p[0], p[1]); }
`,
  "a.c": '#define WORD int\n#include "swap.h"\n#define GET_CODES\n#include "ops.inc"\n',
  "b.c": '#define WORD long\n#include "swap.h"\n',
  "ops.inc": `#ifdef GET_CODES
enum { ADD };
#endif
#ifdef GET_NAMES
${"// A name.\n".repeat(200)}#endif
`,
});
const site = await project.serve();

test("a macro's card has each expansion, and leads to the steps", async (t) => {
  const page = await openPage(t, `${site.url}src/swap.h`);
  const card = page.getByRole("dialog");
  await page.locator("#L3").getByRole("link", { name: "SWAP" }).hover();
  await card.waitFor();
  assert.match(
    await card.innerText(),
    /#define SWAP\(a, b\) do[^]*int kept = p\[0\];[^]*#define WORD int[^]*long kept = p\[0\];/,
  );
  await assertAccessible(page);
  await card.getByRole("link", { name: "All of them, and their steps" }).click();

  const step = page.locator(".steps li").nth(1);
  assert.equal(await step.isVisible(), false);
  await page.getByText("2 steps").first().click();
  assert.match(await step.innerText(), /WORD\s+a\.c:1\s+int/);
  await assertAccessible(page);
  await page.setViewportSize({ width: 360, height: 640 });
  assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360);
});

test("a region tells who reads it or why it is skipped, in no text of the page", async (t) => {
  const page = await openPage(t, `${site.url}src/ops.inc`);
  const shown = (element) => globalThis.getComputedStyle(element, "::before").content;
  assert.equal(await page.locator("#L4 .why").evaluate(shown), '"skipped: GET_NAMES is not defined"');
  assert.doesNotMatch(await page.locator("#code").innerText(), /skipped|read by/);
  await assertAccessible(page);
  await page.getByRole("link", { name: "a.c:4" }).click();
  await page.waitForURL(/src\/a\.c.*#L4/);
});
