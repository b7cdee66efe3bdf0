// @ts-check
// Joins the windows of a long file into one page. Every window has a block. Those near the view hold
// their lines, and the others are empty boxes of about the right height, so the scroll bar spans the
// whole file while the document stays small.
/* global common, codeView */
"use strict";

(() => {
  if (!codeView?.code.dataset.lines) return;
  const view = codeView;
  const { code } = view;
  const total = Number(code.dataset.total);
  const step = Number(code.dataset.step);
  const lineHeight = parseFloat(getComputedStyle(code).lineHeight);

  const KEPT_AROUND = 3; // windows on each side of the one in view
  const MOST_LINES_AT_ONCE = 10000; // that are loaded for the browser's Find
  const BATCH_FOR_FIND = 12; // windows; each frame that is drawn in between costs time
  const SLOW_MILLISECONDS = 500;
  const TALLEST_PAGE = 16e6; // pixels; browsers lay out no more, so the plain links stay
  if (total * lineHeight > TALLEST_PAGE) return;

  /** @param {number} line */
  const indexOfLine = (line) => Math.floor((line - 1) / step);
  /** @param {number} index */
  const linesIn = (index) => Math.min(step, total - index * step);

  const blocks = Array.from({ length: indexOfLine(total) + 1 }, (_, index) => {
    const block = document.createElement("section");
    block.style.height = `${linesIn(index) * lineHeight}px`;
    return block;
  });
  /** The outline's items for each block that holds its lines. @type {Map<number, Element[]>} */
  const loaded = new Map();
  /** The blocks that were asked for and are still empty. @type {Map<number, "asked" | "slow" | "failed">} */
  const requests = new Map();
  const outline = document.querySelector(".outline[data-nearby] ul");
  let hasChanged = false;
  let wantsAll = false;

  // ---- Blocks ----

  /** The line that would be at the top, if its block were not empty. @returns {Spot} */
  function estimateSpot() {
    const index = view.indexInView(blocks);
    const box = blocks[index].getBoundingClientRect();
    const passed = Math.max(0, common.viewTop() - box.top) / box.height;
    return {
      line: index * step + 1 + Math.floor(passed * linesIn(index)),
      top: Math.max(0, box.top - common.viewTop()),
    };
  }

  /** Makes a change to the blocks without moving what is in view. @param {() => void} change */
  function steadily(change) {
    const root = document.documentElement;
    const wasAtEnd = scrollY + innerHeight >= root.scrollHeight - 1;
    const spot = view.currentSpot() ?? estimateSpot();
    change();
    if (wasAtEnd) scrollTo(0, root.scrollHeight);
    else view.scrollToSpot(spot);
  }

  /** A definition that spans several windows is in the outline of each. */
  function announce() {
    const items = [...loaded].sort(([left], [right]) => left - right).flatMap(([, some]) => some);
    /** @param {Element} item */
    const keyOf = (item) => `${item.querySelector("a")?.getAttribute("href")?.split("#")[1]} ${item.textContent}`;
    outline?.replaceChildren(...new Map(items.map((item) => [keyOf(item), item])).values());
    view.announce("lines-loaded");
  }

  /** @param {number} index @param {Iterable<Element>} lines @param {Iterable<Element>} items */
  function fill(index, lines, items) {
    blocks[index].replaceChildren(...lines);
    blocks[index].style.height = "";
    loaded.set(index, [...items]);
  }

  /** A block stays while it has the focus, or part of a selection. @param {number} here */
  function dropFarFrom(here) {
    const spare = [...loaded.keys()].filter(
      (index) =>
        Math.abs(index - here) > KEPT_AROUND &&
        !blocks[index].contains(document.activeElement) &&
        !getSelection()?.containsNode(blocks[index], true),
    );
    for (const index of spare) {
      blocks[index].style.height = `${blocks[index].getBoundingClientRect().height}px`;
      blocks[index].replaceChildren();
      loaded.delete(index);
    }
    if (spare.length) announce();
  }

  // ---- What the reader is told ----

  const message = common.element("span", { role: "status" });
  const retry = common.element("button", { hidden: "" }, "Try again");
  const loadAll = common.element("button", { title: "Load every line, so that Find sees it" }, "Load all");
  let remark = "";

  /** Only trouble with lines that are in view, or that Find needs, is worth a word. */
  function report() {
    const states = [...requests]
      .filter(([index]) => wantsAll || view.isInView(blocks[index]))
      .map(([, state]) => state);
    const hasFailed = states.includes("failed");
    const isLoading = states.includes("slow") || (wantsAll && loaded.size < blocks.length);
    let text = isLoading ? "Loading…" : remark;
    if (hasFailed) text = "Some lines could not be loaded.";
    if (hasChanged) text = "The file has changed. Reload the page.";
    if (message.textContent !== text) message.textContent = text;
    retry.hidden = hasChanged || !hasFailed;
  }

  // ---- Loading ----

  /** @param {number} index */
  async function fetchWindow(index) {
    const { status, content } = await common.fetchHtml(`${code.dataset.lines}?line=${index * step + 1}`);
    const [lines, items] = content.children;
    // The lines are not found if the file is now shorter, or gone.
    hasChanged ||= status === 404 || (lines instanceof HTMLElement && lines.dataset.version !== code.dataset.version);
    if (hasChanged || !items) {
      requests.set(index, "failed");
    } else {
      requests.delete(index);
      steadily(() => fill(index, lines.children, items.children));
      announce();
    }
    report();
  }

  /** It ends when the window has come or is slow, so that one request holds up no other.
   * @param {number} index @returns {Promise<void>} */
  function load(index) {
    requests.set(index, "asked");
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        requests.set(index, "slow");
        report();
        resolve();
      }, SLOW_MILLISECONDS);
      fetchWindow(index).finally(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }

  /** @param {number} index */
  const needsRequest = (index) => !hasChanged && index in blocks && !loaded.has(index) && !requests.has(index);
  let isUpdating = false;
  let lastVisited = -1;

  /** Those windows are then asked for again. */
  function forgetFailures() {
    for (const [index, state] of requests) if (state === "failed") requests.delete(index);
  }

  /** Loads one window at a time, so that a dragged scroll bar asks for little that it passes. */
  async function update() {
    report();
    if (isUpdating) return;
    isUpdating = true;
    for (;;) {
      const here = view.indexInView(blocks);
      if (here !== lastVisited) forgetFailures();
      lastVisited = here;
      if (!wantsAll) dropFarFrom(here);
      const wanted = new Set([here, here + 1, here - 1, ...(wantsAll ? blocks.keys() : [])]);
      const next = [...wanted].filter(needsRequest).slice(0, wantsAll ? BATCH_FOR_FIND : 1);
      if (!next.length) break;
      await Promise.all(next.map(load));
    }
    isUpdating = false;
  }

  function tryAgain() {
    forgetFailures();
    update();
  }

  /** The browser's Find sees only what is in the page. */
  function prepareFind() {
    wantsAll = total <= MOST_LINES_AT_ONCE;
    loadAll.remove();
    if (!wantsAll) remark = "In a file this long, Find sees only nearby lines. The search box sees all.";
    update();
  }

  /** Keeps the page's own window, and lets go of its overlap with the neighbours. */
  function adoptPage() {
    const index = indexOfLine(Math.min(Math.max(view.lineOfQuery(), 1), total));
    for (const row of [...view.rows]) if (indexOfLine(view.numberOf(row)) !== index) row.remove();
    for (const pager of document.querySelectorAll(".pane > .pager")) pager.remove();
    fill(index, code.children, outline?.children ?? []);
    code.replaceChildren(...blocks);
    code.classList.add("joined");
  }

  adoptPage();
  code.after(common.element("p", { class: "notice" }, message, retry));
  if (total <= MOST_LINES_AT_ONCE) document.querySelector(".bar form")?.after(loadAll);

  code.addEventListener("line-wanted", (event) => {
    const index = indexOfLine(/** @type {CustomEvent<number>} */ (event).detail);
    blocks[index].scrollIntoView();
    forgetFailures();
    if (needsRequest(index)) load(index).then(update);
  });
  addEventListener("scroll", () => {
    remark = "";
    update();
  });
  addEventListener("online", tryAgain);
  retry.addEventListener("click", tryAgain);
  loadAll.addEventListener("click", prepareFind);
  document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "F3" || ((ctrlKey || metaKey) && key.toLowerCase() === "f")) prepareFind();
  });
  // By then place.js has scrolled to the page's line.
  document.addEventListener("DOMContentLoaded", update);
})();
