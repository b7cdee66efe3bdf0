// @ts-check
// The tree and the outline: each keeps its current entry in view, and can be made wider. While the
// outline's current entry is a table, the bar has a link to it.
/* global common, codeView */
"use strict";

(() => {
  const NARROWEST = 160; // pixels
  const KEY_STEP = 32;
  const widest = () => Math.round(0.4 * innerWidth);

  /** Scrolls a sidebar, and nothing around it, so that its current link is in view.
   * @param {Element} side */
  function showCurrent(side) {
    const inner = side.querySelector("[aria-current]")?.getBoundingClientRect();
    const outer = side.getBoundingClientRect();
    if (inner && (inner.top < outer.top + 2 * inner.height || inner.bottom > outer.bottom))
      side.scrollTop += inner.top - outer.top - outer.height / 3;
  }

  /** The edge of a sidebar, to drag or to move with the arrow keys. A double click or Enter gives
   * back the usual width. @param {HTMLElement} side */
  function addGrip(side) {
    const direction = side.id === "tree" ? 1 : -1;
    const key = `${side.id}-width`;
    const grip = common.element("div", {
      class: "grip",
      role: "separator",
      tabindex: "0",
      "aria-orientation": "vertical",
      "aria-label": `Width of the ${side.id}`,
      "aria-controls": side.id,
      "aria-valuemin": String(NARROWEST),
    });
    side.after(grip);

    /** @param {number} width 0 for the usual one */
    const show = (width) => side.style.setProperty("--chosen-width", width ? `min(${width}px, 40vw)` : null);

    /** @param {number} width */
    function choose(width) {
      show(width);
      common.store(key, String(width));
    }

    /** @param {number} width */
    const resize = (width) => choose(Math.round(Math.max(NARROWEST, Math.min(width, widest()))));

    grip.addEventListener("pointerdown", (event) => {
      event.preventDefault(); // or the browser may start to drag the text beside it
      grip.focus();
      grip.setPointerCapture(event.pointerId);
    });
    grip.addEventListener("pointermove", ({ pointerId, clientX }) => {
      const { left, right } = side.getBoundingClientRect();
      if (grip.hasPointerCapture(pointerId)) resize(direction > 0 ? clientX - left : right - clientX);
    });
    grip.addEventListener("dblclick", () => choose(0));
    grip.addEventListener("keydown", (event) => {
      const way = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (way && !event.altKey && !event.metaKey) resize(side.offsetWidth + way * direction * KEY_STEP);
      else if (event.key === "Enter") choose(0);
    });
    show(Number(common.recall(key)));
    new ResizeObserver(() => {
      grip.ariaValueNow = String(side.offsetWidth);
      grip.ariaValueMax = String(widest());
    }).observe(side);
  }

  /** @type {NodeListOf<HTMLElement>} */
  const sides = document.querySelectorAll(".side");
  for (const side of sides) {
    addGrip(side);
    showCurrent(side);
    side.addEventListener("toggle", () => showCurrent(side));
    side.addEventListener("click", (event) => {
      if (common.linkOf(event) && side.matches(":popover-open")) side.hidePopover();
    });
  }

  const found = document.getElementById("outline");
  if (!codeView || !found) return;
  const view = codeView;
  const outline = found;
  const tableLink = common.element("a", { hidden: "" }, "Table");
  document.querySelector(".bar")?.prepend(tableLink);

  /** @type {number | undefined} */
  let markedPlace;

  function markCurrent() {
    const row = view.currentRow();
    if (!row) return;
    const line = view.numberOf(row);
    const current = [...outline.querySelectorAll("a")].reverse().find((link) => {
      const named = link.hash.slice(2);
      const { start = named, end = named } = link.dataset;
      return Number(start) <= line && line <= Number(end);
    });
    tableLink.hidden = !current?.dataset.table;
    tableLink.href = current?.dataset.table ?? "";
    const marked = outline.querySelector("[aria-current]");
    // Entries that are put in front of it move the current one too.
    const place = current?.offsetTop;
    if (marked === current && place === markedPlace) return;
    markedPlace = place;
    marked?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "location");
    if (!outline.matches(":hover")) showCurrent(outline);
  }

  let timer = 0;
  function markCurrentSoon() {
    timer ||= setTimeout(() => {
      timer = 0;
      markCurrent();
    }, 80);
  }

  for (const type of ["lines-chosen", "lines-loaded", "focusin"]) view.code.addEventListener(type, markCurrentSoon);
  addEventListener("scroll", markCurrentSoon, { passive: true });
})();
