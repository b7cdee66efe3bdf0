// @ts-check
// Chosen lines: #L12 and #L12-L20, by a click and a shift-click on the numbers. It also marks the
// definition in view in the outline, and scrolls the tree to the current file.
"use strict";

(() => {
  /** Scrolls a sidebar, and nothing around it, so that one of its links is in view.
   * @param {Element | null | undefined} link */
  function keepInSidebar(link) {
    const side = link?.closest(".side");
    if (!link || !side) return;
    const inner = link.getBoundingClientRect();
    const outer = side.getBoundingClientRect();
    if (inner.top < outer.top + 2 * inner.height || inner.bottom > outer.bottom)
      side.scrollTop += inner.top - outer.top - outer.height / 3;
  }

  for (const side of document.querySelectorAll(".side")) {
    const showCurrent = () => keepInSidebar(side.querySelector("[aria-current]"));
    showCurrent();
    side.addEventListener("toggle", showCurrent);
    side.addEventListener("pointerover", ({ target }) => {
      const link = target instanceof Element ? target.closest("a") : null;
      if (link && link.scrollWidth > link.clientWidth) link.title = link.textContent ?? "";
    });
    side.addEventListener("click", (event) => {
      const isLink = event.target instanceof Element && event.target.closest("a");
      if (isLink && side instanceof HTMLElement && side.matches(":popover-open"))
        side.hidePopover();
    });
  }

  const found = document.getElementById("code");
  if (!found) return;
  const code = found;
  const isWindowed = "lines" in code.dataset; // then windows.js does the scrolling

  /** The line that a shift-click extends from. */
  let pivot = 0;

  /** The first and the last line that the URL names; zeroes for none. */
  function chosenLines() {
    const match = /^#L(\d+)(?:-L?(\d+))?$/.exec(location.hash);
    const one = Number(match?.[1] ?? new URLSearchParams(location.search).get("line")) || 0;
    const other = Number(match?.[2] ?? one);
    return { first: Math.min(one, other), last: Math.max(one, other) };
  }

  function paint() {
    const { first, last } = chosenLines();
    for (const row of code.querySelectorAll("div")) {
      const number = Number(row.id.slice(1));
      row.classList.toggle("chosen", number >= first && number <= last);
    }
  }

  /** @param {boolean} mayScroll */
  function followUrl(mayScroll) {
    pivot = chosenLines().first;
    paint();
    if (mayScroll && !isWindowed) document.getElementById(`L${pivot}`)?.scrollIntoView();
  }

  /** @param {MouseEvent} event */
  function choose(event) {
    const link = event.target;
    if (!(link instanceof Element) || !link.matches("div > a:first-child")) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const line = Number(link.textContent);
    if (!event.shiftKey || !pivot) pivot = line;
    const first = Math.min(pivot, line);
    const last = Math.max(pivot, line);
    const url = new URL(location.href);
    url.hash = first === last ? `L${first}` : `L${first}-L${last}`;
    // Without scripts, only ?line= finds a range, or a line of a huge file.
    if (!("exported" in document.body.dataset))
      url.search = isWindowed || first !== last ? `line=${first}` : "";
    history.replaceState(history.state, "", url);
    paint();
  }

  /** The number of the first line under the bar, or 0. */
  function lineInView() {
    const top = document.querySelector(".bar")?.getBoundingClientRect().bottom ?? 0;
    const { left, top: start } = code.getBoundingClientRect();
    const row = document.elementFromPoint(left + 4, Math.max(top, start + 8) + 4);
    return Number(row?.closest(".code div")?.id.slice(1) ?? 0);
  }

  function markOutline() {
    const chosen = code.querySelector(".chosen");
    const place = chosen?.getBoundingClientRect().top ?? -1;
    const line = chosen && place > 0 && place < innerHeight ? chosenLines().first : lineInView();
    /** @type {NodeListOf<HTMLAnchorElement>} */
    const links = document.querySelectorAll(".outline a");
    const current = [...links].reverse().find((link) => {
      const named = link.hash.slice(2);
      const { start = named, end = named } = link.dataset;
      return Number(start) <= line && line <= Number(end);
    });
    const marked = document.querySelector(".outline [aria-current]");
    if (marked === current) return;
    marked?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "location");
    if (!current?.closest(".side:hover")) keepInSidebar(current);
  }

  let timer = 0;
  function markOutlineSoon() {
    timer ||= setTimeout(() => {
      timer = 0;
      markOutline();
    }, 80);
  }

  const [visit] = performance.getEntriesByType("navigation");
  code.classList.add("live");
  followUrl(!(visit instanceof PerformanceNavigationTiming) || visit.type === "navigate");
  markOutlineSoon();

  code.addEventListener("click", choose);
  code.addEventListener("click", markOutlineSoon);
  code.addEventListener("lines-loaded", paint);
  code.addEventListener("lines-loaded", markOutlineSoon);
  // The browser itself scrolls to a single line, and knows when to restore a position instead.
  addEventListener("hashchange", () => followUrl(location.hash.includes("-")));
  addEventListener("hashchange", markOutlineSoon);
  addEventListener("scroll", markOutlineSoon, { passive: true });
})();
