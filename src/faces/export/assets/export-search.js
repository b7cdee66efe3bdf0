// @ts-check
// Symbol search. It reads every list of names and ranks what matches; then it loads the records of
// the matches that it shows, for their places.
/* global exportData, exportParts */
"use strict";

(() => {
  const { asked, pageNumber, element, countOf, summary } = exportParts;
  const RESULTS_PER_PAGE = 50;
  const [EXACT, SUFFIX, PREFIX, PART, INITIALS, FIRST_INITIALS, NONE] = [0, 1, 2, 3, 4, 5, 6];

  /** @typedef {{id: string, qualified: string, uses: number, shard: number, rank: number}} Match */
  /** @typedef {(scopes: string, name: string) => number} Matcher Both are as they are spelled. */

  /**
   * `getHTTPServer_port` gives "ghsp".
   * @param {string} name
   */
  function initialsOf(name) {
    const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+/g) ?? [];
    return words.map((word) => word[0].toLowerCase()).join("");
  }

  /**
   * @param {string} text in lower case
   * @returns {Matcher}
   */
  function plainMatcher(text) {
    const mayBeInitials = /^[a-z0-9]{2,}$/.test(text);
    return (_scopes, name) => {
      const lower = name.toLowerCase();
      if (lower.startsWith(text)) return lower === text ? EXACT : PREFIX;
      if (lower.includes(text)) return PART;
      const initials = mayBeInitials && lower.includes(text[0]) ? initialsOf(name) : "";
      if (initials === text) return INITIALS;
      return initials.startsWith(text) ? FIRST_INITIALS : NONE;
    };
  }

  /**
   * The name must start with the last part, and the scopes must end with the others.
   * @param {string} typedScopes in lower case, ending with `::`
   * @param {string} last in lower case
   * @returns {Matcher}
   */
  function qualifiedMatcher(typedScopes, last) {
    return (scopes, name) => {
      const rooted = `::${scopes.toLowerCase()}`;
      if (!rooted.endsWith(typedScopes) || !name.toLowerCase().startsWith(last)) return NONE;
      const before = rooted.slice(0, -typedScopes.length);
      if (before && typedScopes.startsWith("::")) return NONE;
      if (before && !before.endsWith("::")) return PART;
      if (name.length > last.length) return PREFIX;
      return before.length > "::".length ? SUFFIX : EXACT;
    };
  }

  /**
   * A `::` in the name of a conversion operator parts no scopes.
   * @param {string} text
   */
  function matcherOf(text) {
    const lower = text.toLowerCase();
    const scopes = /^(?:(?!operator ).*?::)*/.exec(lower)?.[0];
    return scopes ? qualifiedMatcher(scopes, lower.slice(scopes.length)) : plainMatcher(lower);
  }

  /** @type {(left: string, right: string) => number} */
  const compareText = (left, right) => Number(left > right) - Number(left < right);

  /** @type {(left: Match, right: Match) => number} */
  const compareMatches = (left, right) =>
    left.rank - right.rank ||
    right.uses - left.uses ||
    compareText(left.qualified, right.qualified) ||
    compareText(left.id, right.id);

  /**
   * The best `wanted` matches, and how many there are in all.
   * @param {string} text
   * @param {number} wanted
   */
  async function search(text, wanted) {
    const matcher = matcherOf(text);
    /** @type {Match[]} */
    let best = [];
    let total = 0;
    await exportData.eachNameList((names) => {
      for (const [id, scopes, name, uses, shard] of names) {
        const kind = matcher(scopes, name);
        if (kind === NONE) continue;
        const differsInCase = !(text.includes("::") ? `::${scopes}${name}` : name).includes(text);
        const rank = 2 * kind + Number(differsInCase);
        best.push({ id, qualified: scopes + name, uses, shard, rank });
        total++;
      }
      best = best.sort(compareMatches).slice(0, wanted);
    });
    return { best, total };
  }

  /** @param {Match} match */
  function matchItem({ id, qualified }) {
    const link = exportParts.symbolLink([id, qualified], "result");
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
    item.append(exportParts.code(pieces));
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
        "Type a name, a part of one, its initials, or the end of a qualified name, such as ",
        example,
        ". Case does not matter. An exported site searches symbols only, and leaves out " +
          "parameters and local variables.",
      ),
    );
  }

  exportParts.draw("search", async (show) => {
    const text = (asked.get("q") ?? "").trim();
    const box = document.querySelector("input[name=q]");
    if (box instanceof HTMLInputElement) box.value = text;
    if (!text) return show([advice(text)]);
    const { best, total } = await search(text, pageNumber * RESULTS_PER_PAGE);
    if (total === 0) return show([advice(text)]);
    const matches = best.slice((pageNumber - 1) * RESULTS_PER_PAGE);
    if (matches.length === 0) return show(exportParts.missing("The results end before this page."));

    const items = matches.map(matchItem);
    const list = element("ol", { translate: "no" }, ...items);
    const pager = exportParts.pager("Pages", total, RESULTS_PER_PAGE, { q: text });
    const found = exportParts.section("symbols", "Symbols", total, list, pager);
    found.className = "found";
    show([summary(text, undefined), found]);
    await Promise.all(matches.map((match, i) => describe(items[i], match)));
  });
})();
