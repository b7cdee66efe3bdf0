// @ts-check
// Keeps what is being read in view when the page's width changes, as when a phone is turned or a
// sidebar is dragged. Browsers give up on that once the layout switches.
/* global common, codeView */
"use strict";

(() => {
  const ITEMS = "main :is(li, tr, h2, h3, p, pre, .code div)";
  const content = codeView?.code ?? document.querySelector("main") ?? document.body;

  function findAnchor() {
    if (scrollY === 0) return null;
    if (codeView) return codeView.currentRow();
    const points = [8, 32, 56].map((down) => document.elementFromPoint(innerWidth / 2, common.viewTop() + down));
    return points.map((element) => element?.closest(ITEMS)).find(Boolean) ?? null;
  }

  /** @param {Element} element */
  const topOf = (element) => element.getBoundingClientRect().top - common.viewTop();

  function measure() {
    const anchor = findAnchor();
    return { anchor, top: anchor ? topOf(anchor) : 0, width: content.clientWidth };
  }

  // A new width is known only once it has moved things, so where they stood is noted all along.
  let last = measure();
  function note() {
    if (last.width === content.clientWidth) last = measure();
  }
  addEventListener("scroll", note, { passive: true });
  for (const type of ["lines-loaded", "lines-chosen", "focusin"]) content.addEventListener(type, note);

  new ResizeObserver(() => {
    if (last.width === content.clientWidth) return;
    const lowest = 0.8 * innerHeight - common.viewTop(); // the height may have changed too
    if (last.anchor?.isConnected) scrollBy(0, topOf(last.anchor) - Math.min(last.top, lowest));
    last = measure();
  }).observe(content);
})();
