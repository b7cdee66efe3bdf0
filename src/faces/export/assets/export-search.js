// @ts-check
// The page of a search for symbols. It loads the records of the matches that it shows, for their
// places.
/* global exportData, exportParts, exportRank */
"use strict";

(() => {
  const { asked, pageNumber, element, countOf, summary } = exportParts;
  const RESULTS_PER_PAGE = 50;

  /** @typedef {Awaited<ReturnType<typeof exportRank.search>>[number]} Match */

  /** @param {Match} match */
  function matchItem({ id, scopes, name }) {
    const link = exportParts.symbolLink([id, scopes + name], "result");
    return element("li", { class: "symbol-match" }, element("p", {}, link));
  }

  /**
   * Adds the kind, and the first definition, else declaration, else use.
   * @param {Element} item
   * @param {Match} match
   */
  async function describe(item, { id, uses, shard }) {
    const symbol = await exportData.record(id, shard);
    const list = symbol?.definitions ?? symbol?.declarations ?? symbol?.references;
    if (!symbol || !list) return;
    const [path, page, , [line, pieces]] = list.groups[0];
    const count = symbol.basis && !uses ? undefined : countOf(uses, "use");
    const about = element("small", {}, [symbol.kind, symbol.basis, count].filter(Boolean).join(", "));
    const place = exportParts.placeLink([path, page, line], "place");
    item.firstElementChild?.append(" ", about, " ", place);
    // Overloads often differ only after their first line.
    const signature = /function|method|constructor/.test(symbol.kind ?? "") && symbol.signature;
    item.append(signature ? element("code", {}, signature) : exportParts.code(pieces));
  }

  /** @param {string} text */
  function advice(text) {
    const example = element("code", {}, "vector::size");
    return summary(
      text || "Search",
      undefined,
      text && element("p", {}, "No symbol matches ", element("code", {}, text), "."),
      element(
        "p",
        {},
        "Type a name, some of its words, its initials, or the end of a qualified name, such as ",
        example,
        ". Case and small typos do not matter. An exported site searches symbols only, and " +
          "leaves out parameters and local variables.",
      ),
    );
  }

  exportParts.draw("search", async (show) => {
    const text = (asked.get("q") ?? "").trim();
    const box = document.querySelector("input[name=q]");
    if (box instanceof HTMLInputElement) box.value = text;
    if (!text) return show([advice(text)]);
    const all = await exportRank.search(text);
    const total = all.length;
    if (total === 0) return show([advice(text)]);
    const matches = all.slice((pageNumber - 1) * RESULTS_PER_PAGE, pageNumber * RESULTS_PER_PAGE);
    if (matches.length === 0) return show(exportParts.missing("The results end before this page."));

    const items = matches.map(matchItem);
    const list = element("ol", { translate: "no" }, ...items);
    const pager = exportParts.pager("Pages", total, RESULTS_PER_PAGE, { q: text });
    const found = exportParts.section("symbols", "Symbols", total, list, pager);
    found.className = "found";
    const note = "Note: no symbol has that name, so the nearest are listed.";
    show([summary(text, undefined, all[0].needsTypo ? element("p", {}, note) : ""), found]);
    await Promise.all(matches.map((match, i) => describe(items[i], match)));
  });
})();
