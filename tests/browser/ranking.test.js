// An exported site ranks names in the browser, and must agree with the program.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Project, openPage } from "./support.js";

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (items) => items[below(items.length)];

const WORDS = ["get", "frame", "index", "free", "info", "http", "set", "reg12", "of", "v2i8"];
const STYLES = [
  (words) => words.join("_"),
  (words) => `__${words.join("_").toUpperCase()}`,
  (words) => words.map((word, i) => (i ? word[0].toUpperCase() + word.slice(1) : word)).join(""),
  (words) => words.map((word, i) => (i ? word[0].toUpperCase() + word.slice(1) : word.toUpperCase())).join(""),
];
const someWords = () => Array.from({ length: 2 + below(3) }, () => pick(WORDS));
const names = [...new Set(Array.from({ length: 150 }, () => pick(STYLES)(someWords())))];

function mistyped() {
  const name = pick(names);
  const at = below(name.length - 1);
  return pick([
    name,
    name.slice(0, at) + name.slice(at + 1),
    `${name.slice(0, at)}e${name.slice(at)}`,
    name.slice(0, at) + name[at + 1] + name[at] + name.slice(at + 2),
    name.slice(at, at + 6),
    pick(STYLES)(someWords().map((word) => word.slice(0, 1 + below(4)))),
    someWords().join(" "),
  ]);
}

const project = new Project({
  "names.cpp": `namespace lib {
struct Base { int ${names.join(", ")}; void push(); };
template <class T> struct FrameTable : Base { void pushAll(); };
}
struct Other { void push(); };
void class_device_add();
int push(lib::FrameTable<int> it) { return ${names.map((_, i) => `it.${names[below(i + 1)]}`).join(" + ")}; }
`,
});
const folder = path.join(project.outside, "site");
project.run("export", "html", folder);

function rankedByProgram(text) {
  try {
    const answer = project.run("search", `${text} kind:symbol`, "--json", "--limit", "0");
    return JSON.parse(answer).results.map((result) => result.symbol);
  } catch (error) {
    assert.equal(error.status, 1);
    return [];
  }
}

test("the export and the program give the same symbols in the same order", async (t) => {
  const page = await openPage(t, `${pathToFileURL(folder)}/search.html`);
  const texts = [
    ...["push()", "struct frame", "FrameTable::push", "lib::FrameTable<int>::push", "FT::pu"],
    ...["FarmeTable::pushAll", "Other::pushAll()", "Other::Base", "::push", "Table::", "gfi", "Base::getFrame"],
    "class device add",
    ...Array.from({ length: 100 }, mistyped),
  ];
  let answered = 0;
  for (const text of texts) {
    const ids = await page.evaluate(
      `exportRank.search(${JSON.stringify(text)}).then((all) => all.map((it) => it.id))`,
    );
    assert.deepEqual(ids, rankedByProgram(text), text);
    answered += ids.length > 0;
  }
  assert.ok(answered > 80, `only ${answered} found anything`);
});
