// @ts-check
// The second and third rules: a symbol with its lists, and the definitions that a token names.
/* global exportData, exportParts */
"use strict";

(() => {
  const { asked, pageNumber, element, count, countOf, summary, missing } = exportParts;
  const RESULTS_PER_PAGE = 500;
  const GONE = "This site has nothing at this address. The link may be from an earlier export.";
  const id = asked.get("id") ?? "";

  /** @type {[ExportListName, string][]} */
  const LISTS = [
    ["definitions", "Definitions"],
    ["bases", "Base classes"],
    ["derived", "Derived classes"],
    ["overrides", "Overrides"],
    ["overriders", "Overridden by"],
    ["declarations", "Declarations"],
    ["references", "References"],
    ["other-definitions", "Other definitions"],
    ["other-declarations", "Declarations by name"],
    ["by-name", "References by name"],
  ];

  /** @param {ExportList | undefined} list */
  const reachesPage = (list) => (list?.total ?? 0) > (pageNumber - 1) * RESULTS_PER_PAGE;

  /** @param {ExportList} list */
  function filesRemark({ files, whole }) {
    if (!files) return undefined;
    const href = `symbol.html?id=${whole}&list=by-name`;
    return element(
      "p",
      { class: "remark" },
      `In ${countOf(files, "file")}, in code that the build skips. `,
      "The same name may mean something else there. ",
      whole && element("a", { href }, "See every use of the name."),
    );
  }

  /**
   * @param {ExportRecord} record
   * @param {[ExportListName, string]} which
   */
  async function listSection(record, [name, usualTitle]) {
    const list = record[name];
    if (!list) return undefined;
    const title = list.title ?? usualTitle;
    const remark = filesRemark(list);
    if (list.whole) return exportParts.section(name, title, list.total, remark);
    const groups = pageNumber > 1 ? await exportData.laterPage(id, name, pageNumber) : list.groups;
    const pager = exportParts.pager(title, list.total, RESULTS_PER_PAGE, { id, list: name });
    return exportParts.section(name, title, list.total, remark, exportParts.listing(groups), pager);
  }

  /** @param {ExportRecord} symbol */
  function measures({ value, size, offset }) {
    const terms = Object.entries({
      Value: value,
      Size: size && countOf(...size),
      Offset: offset && countOf(...offset),
    })
      .filter(([, text]) => text)
      .map(([term, text]) => element("div", {}, element("dt", {}, term), element("dd", {}, text)));
    return terms.length > 0 && element("dl", {}, ...terms);
  }

  /** @param {ExportRecord} symbol */
  function verdict({ unreferenced, doubt, doubtPlace, references, "by-name": byName }) {
    const look = { class: "verdict" };
    if (unreferenced)
      return element("p", look, element("strong", {}, "Unreferenced:"), " nothing uses it.");
    if (doubt) {
      const where = doubtPlace ? [", at ", exportParts.placeLink(doubtPlace, "")] : [];
      return element("p", look, `No use is known, but it may be needed: ${doubt}`, ...where, ".");
    }
    return !references && !byName && element("p", look, "No indexed file uses it.");
  }

  /**
   * @param {ExportRecord} symbol
   * @param {[ExportListName, string][]} lists
   * @param {boolean} isAlone
   */
  function contents(symbol, lists, isAlone) {
    const links = lists.map(([name, title]) => {
      const total = element("small", {}, count(symbol[name]?.total ?? 0));
      return element("a", { href: `#${name}` }, `${symbol[name]?.title ?? title} `, total);
    });
    const all = isAlone && element("a", { href: `?id=${id}` }, "All lists");
    return element("nav", { class: "contents", "aria-label": "Lists" }, all, ...links);
  }

  // The first page has the start of every list; the later pages of a list stand alone.
  exportParts.draw("symbol", async (show) => {
    const symbol = await exportData.record(id);
    if (!symbol?.kind) return show(missing(GONE));
    const alone = asked.get("list") ?? (pageNumber > 1 ? "references" : null);
    const lists = LISTS.filter(([name]) => (!alone || name === alone) && reachesPage(symbol[name]));
    if (alone && lists.length === 0) return show(missing(GONE));

    const { signature, doc } = symbol;
    const top = summary(
      symbol.name ?? "(unnamed)",
      symbol.kind,
      signature && element("pre", { class: "signature", translate: "no" }, signature),
      doc && element("p", { class: "doc" }, doc),
      measures(symbol),
      symbol.declarations &&
        !symbol.definitions &&
        element("p", { class: "remark" }, "It is only declared: no definition is known."),
      verdict(symbol),
      contents(symbol, lists, Boolean(alone)),
    );
    if (symbol.basis) top.firstElementChild?.append(" ", exportParts.tag(symbol.basis));
    show([top, ...(await Promise.all(lists.map((list) => listSection(symbol, list))))]);
  });

  exportParts.draw("token", async (show) => {
    const token = await exportData.record(id);
    if (!token?.count || (pageNumber > 1 && !reachesPage(token.definitions)))
      return show(missing(GONE));
    const meaning = token.basis
      ? "is linked by name only, and could mean any of these"
      : `names ${countOf(token.count, "symbol")}`;
    const named = element("p", {}, `The token ${meaning}.`);
    const homeless = (token.homeless ?? []).map((symbol) => {
      const link = exportParts.symbolLink(symbol, "");
      return element("p", { class: "remark" }, link, " is defined in no indexed file.");
    });
    const top = summary(token.name ?? "Several names", undefined, named);
    show([top, await listSection(token, LISTS[0]), ...homeless]);
  });
})();
