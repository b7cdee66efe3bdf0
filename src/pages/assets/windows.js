// @ts-check
// Joins the windows of a huge file into one long page. Every window has a block. Those near the
// view hold their lines, and the others are empty boxes of about the right height, so the scroll
// bar spans the whole file while the document stays small.
"use strict";

(() => {
  const found = document.getElementById("code");
  if (!found?.dataset.lines) return;
  const code = found;
  const total = Number(code.dataset.total);
  const step = Number(code.dataset.step);
  const lineHeight = parseFloat(getComputedStyle(code).lineHeight);

  const LOADED_AROUND = 1; // windows on each side of the one in view
  const KEPT_AROUND = 3;
  const TALLEST_PAGE = 16e6; // pixels; browsers lay out no more, so the plain links stay
  if (total * lineHeight > TALLEST_PAGE) return;

  /** @param {number} line */
  const indexOfLine = (line) => Math.floor((line - 1) / step);
  /** @param {Element} row */
  const numberOf = (row) => Number(row.id.slice(1));

  const blocks = Array.from({ length: indexOfLine(total) + 1 }, (_, index) => {
    const block = document.createElement("section");
    block.style.height = `${Math.min(step, total - index * step) * lineHeight}px`;
    return block;
  });
  /** The outline's items for each block that holds its lines. @type {Map<number, Element[]>} */
  const loaded = new Map();
  const outline = document.querySelector(".outline[data-nearby] ul");
  const bar = /** @type {HTMLElement} */ (document.querySelector(".bar"));

  const viewTop = () => Math.max(0, bar.getBoundingClientRect().bottom);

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

  /** @typedef {{line: number, top: number}} Spot A line, and where it stands in the view. */

  /** In an empty block it is an estimate. @returns {Spot} */
  function spotInView() {
    let index = indexInView(blocks);
    if (!loaded.has(index) && loaded.has(index + 1))
      if (blocks[index + 1].getBoundingClientRect().top < innerHeight) index++;
    const rows = blocks[index].querySelectorAll("div");
    if (rows.length) {
      const row = rows[indexInView(rows)];
      return { line: numberOf(row), top: row.getBoundingClientRect().top };
    }
    const box = blocks[index].getBoundingClientRect();
    const passed = Math.max(0, viewTop() - box.top) / box.height;
    const line = index * step + 1 + Math.floor(passed * Math.min(step, total - index * step));
    return { line, top: Math.max(box.top, viewTop()) };
  }

  /** @param {Spot} spot */
  function scrollToSpot({ line, top }) {
    const row = document.getElementById(`L${line}`);
    const distance = row ? row.getBoundingClientRect().top - top : 0;
    if (Math.abs(distance) >= 1) scrollBy(0, distance);
  }

  /** Makes a change to the blocks without moving what is in view. @param {() => void} change */
  function steadily(change) {
    const root = document.documentElement;
    const wasAtEnd = scrollY + innerHeight >= root.scrollHeight - 1;
    const spot = spotInView();
    change();
    if (wasAtEnd) scrollTo(0, root.scrollHeight);
    else scrollToSpot(spot);
  }

  /** A definition that spans several windows is in the outline of each. */
  function announce() {
    const items = [...loaded].sort(([left], [right]) => left - right).flatMap(([, some]) => some);
    /** @param {Element} item */
    const keyOf = (item) =>
      `${item.querySelector("a")?.getAttribute("href")?.split("#")[1]} ${item.textContent}`;
    outline?.replaceChildren(...new Map(items.map((item) => [keyOf(item), item])).values());
    code.dispatchEvent(new Event("lines-loaded"));
  }

  /** @param {number} index @param {Iterable<Element>} lines @param {Iterable<Element>} items */
  function fill(index, lines, items) {
    blocks[index].replaceChildren(...lines);
    blocks[index].style.height = "";
    loaded.set(index, [...items]);
  }

  /** @param {number} index */
  function drop(index) {
    blocks[index].style.height = `${blocks[index].getBoundingClientRect().height}px`;
    blocks[index].replaceChildren();
    loaded.delete(index);
  }

  const trouble = document.createElement("span");
  trouble.setAttribute("role", "status");
  bar.prepend(trouble);

  /** @param {number} index */
  async function fetchWindow(index) {
    const response = await fetch(`${code.dataset.lines}?line=${index * step + 1}`).catch(() => null);
    const template = document.createElement("template");
    template.innerHTML = response?.ok ? await response.text().catch(() => "") : "";
    const [lines, items] = template.content.children;
    const isOther = lines instanceof HTMLElement && lines.dataset.version !== code.dataset.version;
    // The lines are not found if the file is now shorter, or gone.
    if (isOther || response?.status === 404) {
      trouble.textContent = "The file has changed. Reload the page.";
    } else if (!lines) {
      trouble.textContent = "These lines could not be loaded. Scroll to try again.";
    } else {
      trouble.textContent = "";
      steadily(() => fill(index, lines.children, items.children));
      announce();
    }
  }

  /** @type {Map<number, Promise<void>>} */
  const loading = new Map();

  /** Whether the block holds its lines afterwards. @param {number} index */
  async function load(index) {
    if (!loaded.has(index) && !loading.has(index))
      loading.set(index, fetchWindow(index).finally(() => loading.delete(index)));
    await loading.get(index);
    return loaded.has(index);
  }

  let isUpdating = false;

  /** Loads one window at a time, so that a dragged scroll bar asks for little that it passes. */
  async function update() {
    if (isUpdating) return;
    isUpdating = true;
    for (;;) {
      const here = indexInView(blocks);
      const wanted = [here];
      for (let away = 1; away <= LOADED_AROUND; away++) wanted.push(here + away, here - away);
      const next = wanted.find((index) => blocks[index] && !loaded.has(index));
      const far = [...loaded.keys()].filter((index) => Math.abs(index - here) > KEPT_AROUND);
      // A selection that is being dragged over many windows must not lose its start.
      const spare = far.filter((index) => !getSelection()?.containsNode(blocks[index], true));
      spare.forEach(drop);
      if (spare.length) announce();
      if (next === undefined || !(await load(next))) break;
    }
    isUpdating = false;
  }

  /** @param {Spot} spot */
  async function goTo({ line, top }) {
    const spot = { line: Math.min(Math.max(line, 1), total), top };
    const index = indexOfLine(spot.line);
    if (!loaded.has(index)) blocks[index].scrollIntoView();
    await load(index);
    scrollToSpot(spot);
    update();
  }

  function lineOfUrl() {
    const match = /^#L(\d+)/.exec(location.hash);
    return Number(match?.[1] ?? new URLSearchParams(location.search).get("line")) || 0;
  }

  /** Returns to where the reader left this entry of the history, or else goes to its line. */
  function followHistory() {
    if (location.hash === "#code") return;
    goTo(history.state?.spot ?? { line: lineOfUrl(), top: innerHeight / 4 });
  }

  const remember = () => history.replaceState({ spot: spotInView() }, "");

  /** @param {number} line */
  function visit(line) {
    remember();
    history.pushState(null, "", `?line=${line}#L${line}`);
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  /** Keeps the page's own window, and lets go of its overlap with the neighbours. */
  function adoptPage() {
    const rows = [...code.querySelectorAll("div")];
    const asked = Number(new URLSearchParams(location.search).get("line")) || 1;
    const index = indexOfLine(Math.min(Math.max(asked, 1), total));
    for (const row of rows) if (indexOfLine(numberOf(row)) !== index) row.remove();
    code.querySelector("[autofocus]")?.removeAttribute("autofocus");
    for (const pager of document.querySelectorAll(".pane > .pager")) pager.remove();
    fill(index, code.children, outline?.children ?? []);
    code.replaceChildren(...blocks);
  }

  history.scrollRestoration = "manual";
  adoptPage();
  followHistory();

  let rememberTimer = 0;
  addEventListener("scroll", () => {
    update();
    clearTimeout(rememberTimer);
    rememberTimer = setTimeout(remember, 300);
  });
  addEventListener("popstate", () => clearTimeout(rememberTimer));
  addEventListener("hashchange", followHistory);
  // Entries that differ in their query fire no hashchange of their own.
  addEventListener("popstate", () => dispatchEvent(new HashChangeEvent("hashchange")));

  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.pathname !== location.pathname || !/^#L\d+$/.test(link.hash)) return remember();
    event.preventDefault();
    visit(Number(link.hash.slice(2)));
  });
  bar.querySelector("form")?.addEventListener("submit", (event) => {
    event.preventDefault();
    const line = Number(bar.querySelector("input")?.value);
    visit(Math.min(Math.max(line, 1), total));
  });
})();
