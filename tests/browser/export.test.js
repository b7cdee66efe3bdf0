// An exported site, from file:// and from a static host under a sub-path.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Project, assertAccessible, openPage } from "./support.js";

const MARKUP = '</script><img src=x onerror="throw 1">';
const many = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

const project = new Project({
  "odd #?%/shape.h": `/// Anything with an area. ${MARKUP}
struct Shape { virtual int area() const; };
struct Square : Shape { int area() const override { return 4; } };
template <class T> int measure(T t) { return t.area(); }
`,
  "main.cpp": `#include "odd #?%/shape.h"
int Shape::area() const { return 0; } // ${MARKUP} \x1b\u202e
static int idle() { return 1; }
void far();
int main() { far(); return measure(Shape()) + measure(Square()); }
`,
  "huge.cpp": `int total;\nvoid add() {\n${many(10500, () => "total++;")}}\nvoid far() {}\n`,
  "names.cpp": `namespace net { int rpc, rpcRare, rpcBusy, grpc, readPacketCount, RPC; }
int rpc(int) { return net::rpcBusy + net::grpc + net::grpc; }
${many(2500, (i) => `int filler${i};`)}`,
});
const folder = path.join(project.outside, "site");
project.run("export", "html", folder);

// Like the plainest hosts, it has no index pages and no redirects.
async function host(prefix) {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = http.createServer((request, response) => {
    const asked = new URL(request.url, "http://localhost").pathname;
    fs.readFile(path.join(folder, asked.slice(prefix.length)), (error, content) => {
      if (error || !asked.startsWith(prefix)) response.writeHead(404).end();
      else response.writeHead(200, { "Content-Type": types[path.extname(asked)] }).end(content);
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  after(() => server.close());
  return `http://127.0.0.1:${server.address().port}${prefix}`;
}

const tops = { "file://": `${pathToFileURL(folder)}/`, "a host": await host("/team/code/") };

const drawn = (page) => page.locator("#drawn[aria-busy=false]").waitFor();
const name = (page, line, text) =>
  page.locator(`#L${line}`).getByRole("link", { name: text, exact: true }).first();
const texts = (page, selector) => page.locator(selector).allTextContents();

// Clicks a link that leads to another drawn page.
async function follow(page, link) {
  const before = page.url();
  await link.click();
  await page.waitForURL((url) => url.href !== before);
  await drawn(page);
}

async function search(page, top, text) {
  await page.goto(`${top}search.html?${new URLSearchParams({ q: text })}`);
  await drawn(page);
  return texts(page, "a.result");
}

for (const [where, top] of Object.entries(tops)) {
  test(`${where}: a reference leads to its definition, without JavaScript`, async (t) => {
    const page = await openPage(t, `${top}index.html`, { javaScriptEnabled: false });
    await page.getByRole("main").getByRole("link", { name: "main.cpp" }).first().click();
    await name(page, 5, "Square").click();
    await page.waitForURL(/shape\.h\.html#L3$/);
    assert.match(await page.locator(":target").textContent(), /struct Square/);
    await name(page, 3, "Square").click();
    await page.waitForURL(/symbol\.html/);
    assert.match(await page.getByRole("main").innerText(), /needs JavaScript/);
  });

  test(`${where}: a link into a huge file lands on its line`, async (t) => {
    const page = await openPage(t, `${top}src/main.cpp.html`);
    await name(page, 5, "far").click();
    await page.waitForURL(/huge\.cpp=w\d+\.html#L10504$/);
    assert.match(await page.locator("#L10504").textContent(), /void far\(\) \{\}/);
  });

  test(`${where}: a definition leads to its lists`, async (t) => {
    const page = await openPage(t, `${top}src/main.cpp.html`);
    await assertAccessible(page);
    await follow(page, name(page, 2, "area"));
    assert.match(await page.title(), /^Shape::area · /);
    assert.deepEqual(await texts(page, "#drawn h2"), [
      "Definitions 1",
      "Overridden by 1",
      "Declarations 1",
      "References 1",
    ]);
    assert.deepEqual(await texts(page, "#definitions code"), [
      `int Shape::area() const { return 0; } // ${MARKUP} ␛\ufffd\ufffd\ufffd`,
    ]);
    assert.deepEqual(await texts(page, "#references b"), ["area"]);
    assert.deepEqual(await texts(page, "#references .role"), ["call"]);
    assert.deepEqual(await texts(page, "#references .note"), ["measure"]);
    await assertAccessible(page);
    await page.locator("#references .line").click();
    await page.waitForURL(/shape\.h\.html#L4$/);
    await follow(page, name(page, 2, "Shape"));
    assert.deepEqual(await texts(page, ".doc"), [`Anything with an area. ${MARKUP}`]);
    assert.deepEqual(await texts(page, "#derived .note"), ["Square"]);
  });

  test(`${where}: a name with several definitions lists them`, async (t) => {
    const page = await openPage(t, `${top}src/main.cpp.html`);
    await name(page, 5, "measure").click();
    await follow(page, page.locator("#L4 a.m"));
    assert.deepEqual(await texts(page, "#definitions .note"), ["Shape::area", "Square::area"]);
    await assertAccessible(page);
  });

  test(`${where}: an unreferenced definition says so`, async (t) => {
    const page = await openPage(t, `${top}src/main.cpp.html`);
    await follow(page, page.locator("#L3 a.u"));
    assert.deepEqual(await texts(page, ".verdict"), ["Unreferenced: nothing uses it."]);
  });

  test(`${where}: the search box finds a symbol`, async (t) => {
    const page = await openPage(t, `${top}src/main.cpp.html`);
    await page.locator("input[name=q]").fill("Square::area");
    await page.keyboard.press("Enter");
    await drawn(page);
    assert.deepEqual(await texts(page, "a.result"), ["Square::area", "Shape::area"]);
    await assertAccessible(page);
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.locator(":focus").textContent(), "Square::area");
    await page.getByRole("link", { name: "odd #?%/shape.h:3" }).click();
    await page.waitForURL(/shape\.h\.html#L3$/);
  });
}

const top = tops["file://"];

test("search ranks by match, then case, then uses", async (t) => {
  const page = await openPage(t, `${top}index.html`);
  assert.deepEqual(await search(page, top, "rpc"), [
    ...["rpc", "net::rpc", "net::RPC"],
    ...["net::readPacketCount", "net::rpcBusy", "net::rpcRare", "net::grpc"],
  ]);
  assert.deepEqual(await search(page, top, "::rpc"), ["rpc"]);
  assert.deepEqual(await search(page, top, "net::rpcr"), ["net::rpcRare", "net::rpc", "net::RPC"]);
  assert.deepEqual(await search(page, top, MARKUP), []);
  assert.deepEqual(await texts(page, "#drawn h1"), [MARKUP]);
  assert.equal((await search(page, top, "filler")).length, 50);
  await follow(page, page.getByRole("link", { name: "Next" }));
  assert.deepEqual(await texts(page, ".pager span"), ["Results 51–100 of 2,500"]);
  // There are too many for one directory, and the ids of a few fall into each.
  const links = await page.locator("a.result").evaluateAll((all) => all.map((a) => a.href));
  for (const href of links.slice(0, 6)) {
    await page.goto(href);
    await drawn(page);
    assert.match(await page.title(), /^filler/);
  }
});

test("a long list is paged, and a page loads only its own data", async (t) => {
  const page = await openPage(t, `${top}src/huge.cpp.html`);
  const data = [];
  page.on("request", (request) => request.url().includes("/data/") && data.push(request.url()));
  await follow(page, name(page, 1, "total"));
  assert.equal(data.length, 2, "a directory and a shard");
  assert.equal(await page.locator("#references li").count(), 500);
  await follow(page, page.getByRole("link", { name: "Last" }));
  assert.deepEqual(await texts(page, ".pager span"), ["Results 10,001–10,500 of 10,500"]);
  await page.locator("#references .line").last().click();
  await page.waitForURL(/huge\.cpp=w\d+\.html#L10502$/);
  assert.match(await page.locator("#L10502").textContent(), /total\+\+/);
});

test("an address that names nothing says so", async (t) => {
  const page = await openPage(t, `${top}index.html`);
  for (const address of [
    "symbol.html",
    "symbol.html?id=0123456789abcdef",
    "token.html?id=constructor",
    "search.html?q=rpc&page=9",
  ]) {
    await page.goto(top + address);
    await drawn(page);
    assert.deepEqual(await texts(page, "#drawn h1"), ["Not found"], address);
  }
});

test("a damaged data file is named", async (t) => {
  const damaged = path.join(project.outside, "damaged");
  fs.cpSync(folder, damaged, { recursive: true });
  fs.writeFileSync(path.join(damaged, "data/names/0.js"), "");
  const page = await openPage(t, `${pathToFileURL(damaged)}/search.html?q=rpc`);
  assert.equal(await page.getByRole("alert").textContent(), "data/names/0.js did not load.");
});
