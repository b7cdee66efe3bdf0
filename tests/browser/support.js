// Indexes a small project, serves it on loopback, and opens it in headless Chromium.
//
//   const project = new Project({ "a.c": "int main(void) { return 0; }\n" });
//   const site = await project.serve();          // site.url ends with a slash
//   const page = await openPage(t, site.url);    // t is the test's context
//
// A page fails its test if it logs an error or asks another host for anything. Everything is
// closed and removed when the test file ends.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const REFSCOPE =
  process.env.REFSCOPE ?? fileURLToPath(new URL("../../build/refscope", import.meta.url));
const COMPILERS = { ".c": ["cc", "-std=gnu17"], ".cpp": ["c++", "-std=c++20"] };

// Otherwise the tests would overwrite the index that it names.
delete process.env.REFSCOPE_INDEX;

const cleanUps = [];
after(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

export class Project {
  // Writes the files and a database that compiles each .c and .cpp, and indexes them.
  constructor(files, { flags = [], options = [] } = {}) {
    this.outside = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "refscope-")));
    this.root = path.join(this.outside, "project");
    cleanUps.push(() => fs.rmSync(this.outside, { recursive: true }));
    const database = Object.keys(files)
      .filter((file) => path.extname(file) in COMPILERS)
      .map((file) => ({
        directory: this.root,
        file,
        arguments: [...COMPILERS[path.extname(file)], ...flags, "-c", file],
      }));
    this.write({ "compile_commands.json": JSON.stringify(database), ...files });
    this.run("index", "--root", ".", ...options);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(this.root, name)), { recursive: true });
      fs.writeFileSync(path.join(this.root, name), content);
    }
  }

  // Gives refscope's output, and throws unless it exits with 0.
  run(...words) {
    return execFileSync(REFSCOPE, words, { cwd: this.root, encoding: "utf8", stdio: "pipe" });
  }

  async serve(...options) {
    const server = spawn(REFSCOPE, ["serve", "--listen", "127.0.0.1:0", ...options], {
      cwd: this.root,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(server, "exit");
    cleanUps.push(async () => {
      server.kill("SIGTERM");
      assert.deepEqual(await ended, [0, null]);
    });
    for await (const url of readline.createInterface(server.stdout)) return { url };
    throw new Error("the server printed no URL");
  }
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  return process.env.CHROMIUM ?? found;
}

let browser;
function sharedBrowser() {
  if (!browser) {
    browser = chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    });
    cleanUps.push(async () => (await browser).close());
  }
  return browser;
}

export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

// Some lines of text, each made from its index.
export const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

// The first link with this text in a line of the source.
export const name = (page, line, text) =>
  page.locator(`#L${line}`).getByRole("link", { name: text, exact: true }).first();

// Waits until all of an element is on the screen, clear of the bars, and gives its box. It asks from
// outside, since a page without scripts has no timers.
export async function waitOnScreen(locator, { sideways = true } = {}) {
  const page = locator.page();
  const { width, height } = page.viewportSize();
  let box;
  for (let tries = 0; tries < 400; tries++) {
    box = await locator.boundingBox();
    const fits = box && (!sideways || (box.x >= 0 && box.x + box.width <= width));
    if (fits && box.y > (width > 768 ? 60 : 30) && box.y < height - 40) return box;
    await page.waitForTimeout(50);
  }
  assert.fail(`${locator} is not on the screen: ${JSON.stringify(box)}`);
}

export const waitInView = (page, line) => waitOnScreen(page.locator(`#L${line}`), { sideways: false });

// `options` are those of a Playwright context, such as javaScriptEnabled, colorScheme or viewport.
export async function openPage(t, url, options = {}) {
  const context = await (await sharedBrowser()).newContext(options);
  const page = await context.newPage();
  const problems = [];
  page.on("console", (message) => {
    const isAboutTheDocument = message.location().url === page.url() && /404/.test(message.text());
    if (message.type() === "error" && !isAboutTheDocument) problems.push(message.text());
  });
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("request", (request) => {
    const asked = new URL(request.url());
    if (asked.protocol !== "data:" && asked.host !== new URL(url).host) problems.push(asked.href);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

// Fails on the serious and critical findings of axe-core, in light and in dark.
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ preload: false, resultTypes: ["violations"] }),
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    assert.deepEqual(serious, [], page.url());
  }
  await page.emulateMedia({ colorScheme: null });
}
