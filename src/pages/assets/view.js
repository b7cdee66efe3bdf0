// @ts-check
// The lines of a source page, for the other scripts: which are chosen, and which are in view. On any
// other page, codeView is null.
//
// The scripts tell each other what happens through events on the code's element:
//   lines-chosen   the URL names other lines
//   line-wanted    the line in `detail` is to be shown, but is not in the page
//   lines-loaded   windows of a long file have come or gone
/* global common */
/* exported codeView */
"use strict";

/** @typedef {{line: number, top: number}} Spot A line, and how far under the bar it stands. */

const codeView = (() => {
  const found = document.getElementById("code");
  if (!found) return null;
  const code = found;
  const { viewTop } = common;
  const rows = code.getElementsByTagName("div");

  /** @param {Element} row */
  const numberOf = (row) => Number(row.id.slice(1));
  /** @param {number} line */
  const rowAt = (line) => document.getElementById(`L${line}`);
  /** The row that an element is or stands in. @param {Element | null} inner */
  const rowOf = (inner) => inner?.closest("#code div") ?? null;

  /** Reads "90000" and "90,000", as the server does. 0 is no line. @param {string | null} text */
  const parseLine = (text) => Number(text?.replace(/(?<=\d)[,. _'](?=\d{3})/g, "").match(/^ *\d+ *$/)?.[0] ?? 0);
  const lineOfQuery = () => parseLine(new URLSearchParams(location.search).get("line"));

  /** The first and the last line that the URL names; zeroes for none. */
  function chosenLines() {
    const match = /^#L(\d+)(?:-L?(\d+))?$/.exec(location.hash);
    const one = match ? Number(match[1]) : lineOfQuery();
    const other = Number(match?.[2] ?? one);
    return { first: Math.min(one, other), last: Math.max(one, other) };
  }

  /** The URL that chooses some lines. @param {number} first @param {number} last */
  function urlOf(first, last) {
    const url = new URL(location.href);
    url.hash = first === last ? `L${first}` : `L${first}-L${last}`;
    // Without scripts, only ?line= finds a range, or a line of a long file.
    if (!("exported" in document.body.dataset))
      url.search = "lines" in code.dataset || first !== last ? `line=${first}` : "";
    return url;
  }

  /** @param {Element} element */
  function isInView(element) {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > viewTop() && top < innerHeight;
  }

  /** The first of some stacked elements that ends inside or under the view, else the last.
   * @param {ArrayLike<Element>} elements */
  function indexInView(elements) {
    const top = viewTop();
    let low = 0;
    for (let high = elements.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (elements[middle].getBoundingClientRect().bottom > top) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** The row that the reader is at: the first in view among those with the focus, of the card's
   * name, chosen, and at the top. There is none while a window is on its way. */
  function currentRow() {
    const candidates = [
      rowOf(document.activeElement),
      rowOf(code.querySelector("[aria-describedby]")),
      rowAt(chosenLines().first),
      rows[indexInView(rows)],
    ];
    return candidates.find((row) => row && isInView(row)) ?? null;
  }

  /** @returns {Spot | null} */
  function currentSpot() {
    const row = currentRow();
    return row && { line: numberOf(row), top: row.getBoundingClientRect().top - viewTop() };
  }

  /** @param {Spot} spot */
  function scrollToSpot({ line, top }) {
    const row = rowAt(line);
    const distance = row ? row.getBoundingClientRect().top - viewTop() - top : 0;
    if (Math.abs(distance) >= 1) scrollBy(0, distance);
  }

  /** @param {string} type @param {number} [detail] */
  const announce = (type, detail) => code.dispatchEvent(new CustomEvent(type, { detail }));

  return {
    code,
    rows,
    numberOf,
    rowAt,
    rowOf,
    parseLine,
    lineOfQuery,
    chosenLines,
    urlOf,
    isInView,
    indexInView,
    currentRow,
    currentSpot,
    scrollToSpot,
    announce,
  };
})();
