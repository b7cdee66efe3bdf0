// @ts-check
// Keeps the reader's place in a file: through jumps, Back and Forward, and a reload. A place is a line
// and not a count of pixels, since lines wrap and windows come and go. The keyboard's focus goes along,
// so that Tab carries on from what is in view.
/* global common, codeView */
"use strict";

(() => {
  if (!codeView) return;
  const view = codeView;
  const { code } = view;
  const REST_MILLISECONDS = 300; // browsers limit how often the history may be written

  /** What an entry of the history holds. `left` is how far the code is scrolled sideways, and `link`
   * is which of the line's links has the focus, or -1.
   * @typedef {Spot & {left: number, link: number}} Place */
  /** A place to return to, or a line to jump to, with the name that was clicked.
   * @typedef {Place | {line: number, name: string}} Goal */

  /** The goal whose window is on its way. @type {Goal | null} */
  let awaited = null;
  let timer = 0;

  const lastLine = () => Number(code.dataset.total ?? view.rows[view.rows.length - 1]?.id.slice(1) ?? 0);
  /** @param {number} line */
  const canReach = (line) => code.matches(".joined") || view.rowAt(line) !== null;

  function remember() {
    clearTimeout(timer);
    const spot = view.currentSpot();
    if (!spot || awaited) return;
    const links = [...(view.rowAt(spot.line)?.querySelectorAll("a") ?? [])];
    const link = links.findIndex((it) => it === document.activeElement || it.matches("[aria-describedby]"));
    history.replaceState({ place: { ...spot, left: code.scrollLeft, link } }, "");
  }

  /** A reader who has scrolled on to other lines no longer waits for a jump. */
  function note() {
    const line = awaited && view.currentSpot()?.line;
    if (awaited && line && Math.abs(line - awaited.line) > 2 * Number(code.dataset.step)) awaited = null;
    clearTimeout(timer);
    timer = setTimeout(remember, REST_MILLISECONDS);
  }

  /** A row takes the focus only for now, so that it is no stop for Tab. @param {Element} row */
  function focusRow(row) {
    if (!(row instanceof HTMLElement)) return;
    row.tabIndex = -1;
    row.focus({ preventScroll: true });
    row.addEventListener("blur", () => row.removeAttribute("tabindex"), { once: true });
  }

  /** Where a search's match starts, which need not be a name. @param {Element} row @param {string} text */
  function findText(row, text) {
    let offset = text ? (row.textContent ?? "").indexOf(text, row.id.length - 1) : -1;
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let node; offset >= 0 && (node = walker.nextNode()) instanceof Text; offset -= node.length) {
      if (offset >= node.length) continue;
      const range = new Range();
      range.setStart(node, offset);
      range.setEnd(node, Math.min(offset + text.length, node.length));
      return range;
    }
    return undefined;
  }

  /** On a phone, lines scroll sideways. @param {Element} row @param {string} name */
  function showName(row, name) {
    const links = [...row.querySelectorAll("a[class]")];
    const named = links.filter((link) => link.textContent === name);
    /** @param {Element} link */
    const defines = (link) => link.matches(".d, .u");
    const shown = named.find(defines) ?? named[0] ?? findText(row, name) ?? links.find(defines);
    code.scrollLeft = 0;
    if (shown) common.showSideways(code, shown);
  }

  /** @param {Goal} goal @param {Element} row */
  function arrive(goal, row) {
    if ("name" in goal) {
      row.scrollIntoView();
      showName(row, goal.name);
    } else {
      view.scrollToSpot(goal);
      code.scrollLeft = goal.left;
    }
    // The reader may have started a search while the lines were loading.
    if (!document.activeElement?.matches("header input")) {
      const link = "link" in goal && row.querySelectorAll("a")[goal.link];
      if (link) link.focus({ preventScroll: true });
      else focusRow(row);
    }
    note();
  }

  /** @param {Goal} goal */
  function goTo(goal) {
    const line = Math.min(goal.line, lastLine());
    const row = view.rowAt(line);
    awaited = row || !canReach(line) ? null : { ...goal, line };
    if (row) arrive(goal, row);
    else if (awaited) view.announce("line-wanted", line);
  }

  /** Returns to where the reader left this entry of the history, or else goes to its line.
   * @param {string} name */
  function followHistory(name) {
    clearTimeout(timer);
    view.announce("lines-chosen");
    const line = view.chosenLines().first;
    const goal = history.state?.place ?? (line ? { line, name } : null);
    if (goal) goTo(goal);
  }

  /** @param {number} line @param {string} name */
  function jump(line, name) {
    remember();
    const url = view.urlOf(line, line);
    if (url.href === location.href && view.currentSpot()?.line === line) history.replaceState(null, "");
    else history.pushState(null, "", url);
    followHistory(name);
  }

  /** @param {MouseEvent} event */
  function followLink(event) {
    const link = common.linkOf(event);
    if (!link || event.defaultPrevented || !common.isPlainClick(event)) return;
    if (view.rowOf(link)) link.focus({ preventScroll: true }); // Safari leaves the focus behind
    const line = link.pathname === location.pathname && Number(/^#L(\d+)$/.exec(link.hash)?.[1]);
    const row = view.currentRow();
    if (row && link.matches(".skip")) {
      event.preventDefault();
      focusRow(row);
    } else if (line && link.closest(".reader") && canReach(line)) {
      event.preventDefault();
      jump(line, common.nameIn(link));
    } else {
      remember();
    }
  }

  /** @param {SubmitEvent} event */
  function goToTypedLine(event) {
    const typed = view.parseLine(document.querySelector(".bar")?.querySelector("input")?.value ?? "");
    const line = Math.min(Math.max(typed, 1), lastLine());
    if (!canReach(line)) return;
    event.preventDefault();
    jump(line, "");
  }

  history.scrollRestoration = "manual";
  code.querySelector("[autofocus]")?.removeAttribute("autofocus");
  // By then windows.js has said whether it joins the windows.
  document.addEventListener("DOMContentLoaded", () => followHistory(code.dataset.name ?? ""));
  addEventListener("popstate", () => followHistory(""));
  addEventListener("scroll", note, { passive: true });
  document.addEventListener("click", followLink);
  document.querySelector(".bar")?.querySelector("form")?.addEventListener("submit", goToTypedLine);
  code.addEventListener("lines-loaded", () => awaited && view.rowAt(awaited.line) && goTo(awaited));
  for (const type of ["lines-loaded", "lines-chosen", "focusin"]) code.addEventListener(type, note);
})();
