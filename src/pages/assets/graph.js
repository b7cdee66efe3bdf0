// @ts-check
// A graph may be wider than the page. It opens with its own symbol in view, and keeps it there when
// the width changes.
/* global common */
"use strict";

for (const diagram of document.querySelectorAll(".diagram")) {
  const centre = diagram.querySelector(".centre");
  if (centre) new ResizeObserver(() => common.showSideways(diagram, centre)).observe(diagram);
}
