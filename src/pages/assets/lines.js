// @ts-check
// Choosing lines: #L12 and #L12-L20, by a click and a shift-click on the numbers.
/* global common, codeView */
"use strict";

(() => {
  if (!codeView) return;
  const view = codeView;
  const { code } = view;

  /** The line that a shift-click extends from. */
  let pivot = 0;

  function paint() {
    const { first, last } = view.chosenLines();
    if (pivot !== last) pivot = first;
    for (const row of view.rows) {
      const number = view.numberOf(row);
      row.classList.toggle("chosen", number >= first && number <= last);
    }
  }

  code.addEventListener("click", (event) => {
    const link = common.linkOf(event, "div > a:first-child");
    if (!link || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const line = Number(link.textContent);
    if (!event.shiftKey || !pivot) pivot = line;
    history.replaceState(history.state, "", view.urlOf(Math.min(pivot, line), Math.max(pivot, line)));
    view.announce("lines-chosen");
  });
  code.addEventListener("lines-chosen", paint);
  code.addEventListener("lines-loaded", paint);
  code.classList.add("live");
  paint();
})();
