// Blame, the menu of versions and permalinks.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { Project, assertAccessible, openPage } from "./support.js";

const text = (head, value) =>
  `${head}int one(void)\n{\n    return ${value};\n}\nint the_second_function(void) { return one(); }\n`;

// Two commits, each kept as a version.
async function serve(files = {}) {
  const project = new Project({ "a.c": text("", 1), ...files });
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=a@example.org", ...words], { cwd: project.root });
  const release = (changed, message, version) => {
    project.write(changed);
    git("add", ".");
    git("commit", "-qm", message);
    project.run("index", "--save-as", version);
  };
  git("init", "-q");
  release({}, "Begin", "v1");
  release({ "a.c": text("// head\n\n", 2) }, "Return two", "v2");
  return { project, url: (await project.serve("--history")).url };
}

test("the strip shows a line's commit, and leads to the blame before it", async (t) => {
  const { url } = await serve();
  const page = await openPage(t, `${url}src/a.c`);
  await page.hover("#L5 .strip");
  assert.match(await page.locator("#blame-card").textContent(), /^Return two.*Ada/s);
  assert.equal(await page.locator("#L5").textContent(), "5    return 2;\n");
  await assertAccessible(page);
  await page.getByText("Blame before this change").click();
  assert.equal(await page.locator(".chosen").textContent(), "3    return 1;\n");
  await assertAccessible(page);
});

test("the page does not wait for the blame, and windows that load later get theirs", async (t) => {
  const { url } = await serve({ "long.txt": "line\n".repeat(12000) });
  const page = await openPage(t, url);
  let answer;
  const asked = new Promise((resolve) => (answer = resolve));
  await page.route("**/strip/**", (route) => asked.then(() => route.continue()));
  await page.goto(`${url}src/long.txt`);
  assert.equal(await page.locator("#L1").textContent(), "1line\n");
  assert.equal(await page.locator(".strip").count(), 0);
  answer();
  await page.keyboard.press("End");
  await page.locator("#L12000 .strip").waitFor();
});

test("blame, logs, commits and the diff work without scripts", async (t) => {
  const { url } = await serve();
  const page = await openPage(t, `${url}src/a.c`, { javaScriptEnabled: false });
  await page.getByRole("link", { name: "Blame" }).click();
  await page.getByRole("link", { name: "Return two" }).first().click();
  assert.equal(await page.locator("del").textContent(), "    return 1;");
  await page.click(".versions summary");
  await page.getByText("Compare versions").click();
  await page.selectOption("[name=old]", "v1");
  await page.getByRole("button", { name: "Compare" }).click();
  assert.match(await page.locator("#changes").textContent(), /changed one function.*body/s);
  const checked = await openPage(t, page.url());
  await assertAccessible(checked);
  await checked.goto(`${url}log/a.c`);
  await assertAccessible(checked);
  await checked.getByText("Return two").click();
  await assertAccessible(checked);
});

test("the menu of versions stays on the file and its line", async (t) => {
  const { url } = await serve();
  const page = await openPage(t, `${url}src/a.c`);
  await page.click("#L7 > a:first-child");
  await page.click(".versions summary");
  await page.locator(".versions a[href*='/v/v1/'][href*='mark=']").click();
  await page.waitForURL(/\/v\/v1\/src\/a\.c\?line=5#L5$/);
  assert.match(await page.locator(".chosen").textContent(), /the_second_function/);
  assert.equal(await page.locator(".versions summary").textContent(), "v1");
});

test("a permalink follows its line, or says that it is gone", async (t) => {
  const { project, url } = await serve();
  const page = await openPage(t, `${url}src/a.c`);
  assert.equal(await page.locator("#permalink").isVisible(), false);
  await page.click("#L5 > a:first-child");
  await page.click("#permalink");
  await page.waitForURL(/mark=/);
  const permalink = page.url();
  const visit = (changed) => {
    project.write({ "a.c": changed });
    project.run("index");
    return openPage(t, permalink);
  };
  const moved = await visit(text("\n\n\n\n", 2));
  assert.equal(await moved.locator(".chosen").textContent(), "7    return 2;\n");
  const gone = await visit(text("// head\n\n", 3));
  assert.equal(await gone.locator(".chosen").count(), 0);
  assert.match(await gone.getByRole("alert").textContent(), /was changed or removed/);
});
