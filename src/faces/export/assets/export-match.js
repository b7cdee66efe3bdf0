// @ts-check
// How well a name fits what was typed. It gives the same costs as src/text/name_match.c, whose
// header explains them.
/* exported exportMatch */
"use strict";

const exportMatch = (() => {
  const [SHORTENED_WORD, INITIALS, WORDS_AFTER, SPLIT_WORD, WORDS_BEFORE] = [2, 2, 3, 3, 4];
  const [SKIPPED_WORD, MISSING_LETTER, SWAP, TYPO, INSIDE_WORD, NO_MATCH] = [6, 7, 8, 11, 14, 1000];
  const WORD = /[^_ ](?:(?<=[A-Z])[A-Z](?![a-z])|[^_ A-Z])*/g;

  /** @typedef {{cost: number, needsTypo: boolean}} NameFit */
  /** @typedef {(name: string, containsText: boolean) => NameFit} NameMatcher */
  /** @typedef {{letters: string, startsWord: boolean[]}} Typed */

  /**
   * The least cost of laying the typed letters along the words.
   * @param {Typed} typed
   * @param {string[]} words in lower case
   * @param {boolean} forgives
   */
  function align({ letters, startsWord }, words, forgives) {
    const [typo, missing] = forgives ? [TYPO, MISSING_LETTER] : [NO_MATCH, NO_MATCH];
    const count = letters.length;
    let now = Array.from({ length: count + 1 }, (_, i) => i * typo);
    let before = now.map(() => NO_MATCH);
    let leaving = [...before];
    let [best, last] = [NO_MATCH, ""];
    const leave = () => (now = now.map((cost, i) => Math.min(cost, leaving[i])));
    for (const word of words) {
      if (last) {
        leave();
        leaving = now.map((cost, i) => (i ? cost + SKIPPED_WORD : NO_MATCH));
        now[0] = Math.min(now[0], WORDS_BEFORE);
        best = Math.min(best, now[count] + WORDS_AFTER);
      }
      for (let at = 0; at < word.length; at++) {
        const letter = word[at];
        if (at && /\d/.test(letter) && !/\d/.test(last)) leave();
        const next = [now[0] + missing];
        for (let i = 1; i <= count; i++) {
          const step = startsWord[i - 1] && at ? SPLIT_WORD : 0;
          const isSwap = letters[i - 2] === letter && letters[i - 1] === last;
          next[i] = Math.min(
            now[i - 1] + (letters[i - 1] === letter ? step : typo),
            now[i] + missing,
            next[i - 1] + typo,
            isSwap && forgives ? before[i - 2] + SWAP : NO_MATCH,
          );
          leaving[i] = Math.min(leaving[i], next[i] + SHORTENED_WORD);
        }
        [before, now, last] = [now, next, letter];
      }
    }
    return Math.min(best, now[count], leaving[count]);
  }

  /**
   * Whether the name has the letters in their order, but for some errors.
   * @param {string} letters
   * @param {string} name in lower case
   * @param {number} errors
   * @param {number} [from] in the name
   * @returns {boolean}
   */
  function hasInOrder(letters, name, errors, from = 0) {
    for (let i = 0; i < letters.length; i++) {
      if (errors && hasInOrder(letters.slice(i + 1), name, errors - 1, from)) return true;
      from = name.indexOf(letters[i], from) + 1;
      if (!from) return false;
    }
    return true;
  }

  /**
   * @param {string} text
   * @param {boolean} mayForgive typos and missing letters
   * @returns {NameMatcher}
   */
  function matcherOf(text, mayForgive) {
    const parts = text.split(/[_ ]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
    const letters = parts.join("").toLowerCase();
    const startsWord = parts.flatMap((part, i) => part.split("").map((_, at) => i > 0 && !at));
    const mostCost = Math.min(letters.length * SHORTENED_WORD + WORDS_AFTER, 30);
    const forgives = mayForgive && letters.length >= 4 && /^~?[\w$ \x80-\uffff]*$/.test(text);
    const mostTypos = forgives ? Math.floor(mostCost / TYPO) : 0;
    return (name, containsText) => {
      const fit = { cost: containsText ? INSIDE_WORD : NO_MATCH, needsTypo: false };
      const errors = letters.length < 6 && name.length > letters.length + 3 ? 0 : mostTypos;
      if (!letters || letters.length > 200 || !hasInOrder(letters, name.toLowerCase(), errors))
        return fit;
      const words = (name.match(WORD) ?? []).map((word) => word.toLowerCase());
      const initials = words.map((word) => word[0]).join("");
      const asInitials = INITIALS + (initials === letters ? 0 : WORDS_AFTER);
      const plain = Math.min(
        initials.startsWith(letters) ? asInitials : NO_MATCH,
        align({ letters, startsWord }, words, false),
      );
      if (plain <= (containsText ? INSIDE_WORD : mostCost)) fit.cost = plain;
      const cost = errors ? align({ letters, startsWord }, words, true) : NO_MATCH;
      return cost <= mostCost && cost < fit.cost ? { cost, needsTypo: fit.cost === NO_MATCH } : fit;
    };
  }

  /**
   * How much the two differ in their capitals and their leading underscores.
   * @param {string} text
   * @param {string} name
   */
  function styleCost(text, name) {
    return (
      Number(/[a-z]/.test(text) !== /[a-z]/.test(name)) +
      Number(/[A-Z]/.test(text) && !/[A-Z]/.test(name)) +
      Number(text.startsWith("_") !== name.startsWith("_"))
    );
  }

  /**
   * "llvm::Map<a::b>::" gives "llvm::" and "Map".
   * @param {string} scopes
   */
  function splitScopes(scopes) {
    let end = scopes.endsWith("::") ? scopes.length - 2 : scopes.length;
    let start = end;
    for (let depth = 0; start > 0 && (depth || scopes[start - 1] !== ":"); start--) {
      if (scopes[start - 1] === ">") depth++;
      if (scopes[start - 1] === "<" && depth && --depth === 0) end = start - 1;
    }
    return { outer: scopes.slice(0, start), inner: scopes.slice(start, end) };
  }

  return { NO_MATCH, matcherOf, styleCost, splitScopes };
})();
