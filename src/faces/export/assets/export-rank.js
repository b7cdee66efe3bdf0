// @ts-check
// Finds the symbols that a search means, best first, as src/query/search does for a server.
/* global exportData, exportMatch */
/* exported exportRank */
"use strict";

const exportRank = (() => {
  const { NO_MATCH, matcherOf, styleCost, splitScopes } = exportMatch;
  const [EXACT, END_OF_QUALIFIED, INHERITED, SAME_LETTERS, SCORED] = [0, 1, 2, 3, 4];
  const MOST_WITH_TYPOS = 20;
  const SCOPE_KINDS = ["class", "struct", "union", "enum", "namespace"];
  /** @type {Record<string, string[]>} */
  const KEYWORDS = {
    struct: ["class", "struct", "typedef"],
    class: ["class", "struct"],
    union: ["union", "typedef"],
    "enum class": ["enum"],
    enum: ["enum", "typedef"],
    namespace: ["namespace"],
    "#define": ["macro"],
  };

  /**
   * @typedef {object} Wanted
   * @property {string} name
   * @property {string} scopes as typed, in lower case
   * @property {string[] | undefined} kinds
   * @property {boolean} isDecorated by a keyword or by parentheses
   * @property {boolean} exists a symbol has the very name
   * @property {boolean} hasKnownScope
   * @property {Set<string>} bases of the typed class, each with `::` at its end
   *
   * @typedef {object} Match
   * @property {string} id
   * @property {string} scopes
   * @property {string} name
   * @property {number} uses
   * @property {number} shard
   * @property {number} tier
   * @property {number} score
   * @property {boolean} needsTypo
   */

  /**
   * "::llvm::map::" asks for all of the scopes, and "llvm::map::" for their end.
   * @param {string} scopes
   * @param {string} typed
   */
  function scopesEndWith(scopes, typed) {
    const lower = scopes.toLowerCase();
    return typed.startsWith("::") ? `::${lower}` === typed : lower.endsWith(typed);
  }

  /**
   * @param {string} text
   * @param {ExportName[]} names
   * @param {string} [keyword] at the start of the text
   * @returns {Wanted}
   */
  function readWanted(text, names, keyword) {
    const bare = text.slice(keyword ? keyword.length + 1 : 0).replace(/(?<!^|operator)\(\)?$/, "");
    const scopes = /^(?:(?!operator ).*?::)*/.exec(bare)?.[0].toLowerCase() ?? "";
    const name = bare.slice(scopes.length);
    const kinds = keyword ? KEYWORDS[keyword] : undefined;
    const { outer, inner } = splitScopes(scopes);
    const named = (/** @type {string} */ lower) => names.filter((it) => it[2].toLowerCase() === lower);
    const owners = named(inner).filter((it) => SCOPE_KINDS.includes(it[5]) && scopesEndWith(it[1], outer));
    return {
      ...{ name, scopes, kinds, isDecorated: bare !== text, hasKnownScope: owners.length > 0 },
      exists: named(name.toLowerCase()).some((it) => kinds?.includes(it[5]) ?? true),
      bases: new Set(owners.flatMap((it) => it.slice(6).map((base) => `${base}::`))),
    };
  }

  /**
   * @param {Wanted} wanted
   * @returns {(scopes: string, kind: string) => {tier: number, cost: number, needsTypo?: boolean}}
   */
  function scopeMatcherOf({ scopes: typed, hasKnownScope, bases }) {
    const typedParts = splitScopes(typed);
    const matcher = matcherOf(typedParts.inner, true);
    return (scopes, kind) => {
      if (!typed) return { tier: EXACT, cost: 0 };
      const { outer, inner } = splitScopes(scopes);
      const hasEnd = inner.toLowerCase().endsWith(typedParts.inner);
      let fit = { cost: inner || typedParts.inner ? NO_MATCH : 0 };
      if (inner && typedParts.inner && (hasEnd || !hasKnownScope)) fit = matcher(inner, hasEnd);
      if (fit.cost === 0 && scopesEndWith(scopes, typed))
        return { tier: scopes.length <= typed.length ? EXACT : END_OF_QUALIFIED, ...fit };
      if (bases.has(scopes) && !kind.endsWith("structor")) return { tier: INHERITED, cost: 1 };
      if (!scopesEndWith(outer, typedParts.outer)) fit = { cost: NO_MATCH };
      return { tier: fit.cost ? SCORED : INHERITED, ...fit };
    };
  }

  /** @type {(left: string, right: string) => number} */
  const compareText = (left, right) => Number(left > right) - Number(left < right);

  /** @type {(left: Match, right: Match) => number} */
  const compareMatches = (left, right) =>
    left.tier - right.tier ||
    left.score - right.score ||
    right.uses - left.uses ||
    left.name.length - right.name.length ||
    compareText(left.name, right.name) ||
    compareText(splitScopes(left.scopes).inner, splitScopes(right.scopes).inner) ||
    compareText(left.id, right.id);

  /**
   * @param {Wanted} wanted
   * @param {ExportName[]} names
   */
  function rank(wanted, names) {
    const lower = wanted.name.toLowerCase();
    const nameFit = matcherOf(wanted.name, !wanted.exists);
    const scopeFit = scopeMatcherOf(wanted);
    const mostCost = wanted.exists && wanted.isDecorated ? 0 : NO_MATCH - 1;
    /** @type {Match[]} */
    const matches = [];
    for (const [id, scopes, name, uses, shard, kind] of names) {
      if (wanted.kinds && !wanted.kinds.includes(kind)) continue;
      const isAsTyped = !lower || name.toLowerCase() === lower;
      const fit = isAsTyped
        ? { cost: 0, needsTypo: false }
        : nameFit(name, name.toLowerCase().includes(lower));
      const scope = fit.cost <= mostCost && scopeFit(scopes, kind);
      if (!scope || scope.cost >= NO_MATCH) continue;
      const tier = Math.max(fit.cost ? SCORED : scope.tier, isAsTyped ? EXACT : SAME_LETTERS);
      const cost = fit.cost + scope.cost + (lower ? styleCost(wanted.name, name) : 0);
      const score =
        tier < SAME_LETTERS
          ? Number(Boolean(lower) && name !== wanted.name)
          : 4 * cost - Math.floor(Math.log2((uses + 1) ** 2));
      const needsTypo = fit.needsTypo || Boolean(scope.needsTypo);
      matches.push({ id, scopes, name, uses, shard, tier, score, needsTypo });
    }
    let withTypos = 0;
    return matches.sort(compareMatches).filter((it) => !it.needsTypo || withTypos++ < MOST_WITH_TYPOS);
  }

  /**
   * @param {Wanted} wanted
   * @param {ExportName[]} names
   */
  function rankOrLoosen(wanted, names) {
    const matches = rank(wanted, names);
    // The name may exist in other scopes only, and be a typo in this one.
    const mayLoosen = !matches.length && wanted.exists && wanted.scopes;
    return mayLoosen ? rank({ ...wanted, exists: false }, names) : matches;
  }

  /**
   * @param {string} text
   * @returns {Promise<Match[]>}
   */
  async function search(text) {
    const names = await exportData.names();
    const keyword = Object.keys(KEYWORDS).find((word) => text.startsWith(`${word} `));
    const matches = rankOrLoosen(readWanted(text, names, keyword), names);
    // The `class` of "class device add" is a word of the name.
    return keyword && !matches.length ? rankOrLoosen(readWanted(text, names), names) : matches;
  }

  return { search };
})();
