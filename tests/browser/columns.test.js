// A card is about the name under the pointer, whatever stands before that on its line.
import { test } from "node:test";

import { Project, openPage } from "./support.js";

const comments = ["\ufffd\ufffd\ufffd\ufffd", "\u241b\u241b\u241b\u241b", "\x1b\x1b", "\u202e😀é"];
const project = new Project({
  "a.c": comments.map((text, i) => `/* ${text} */ int a${i}, b${i}, c${i};\n`).join(""),
});
const site = await project.serve();

test("characters that look like substitutes shift no card", async (t) => {
  const page = await openPage(t, `${site.url}src/a.c`);
  for (const i of comments.keys()) {
    await page.mouse.move(0, 0);
    await page.locator("#card").waitFor({ state: "hidden" });
    await page.locator(`#L${i + 1}`).getByText(`c${i}`).hover();
    await page.locator("#card").getByText(`int c${i}`, { exact: true }).waitFor();
  }
});
