// @ts-check
// Opens a table that a cell names, such as an operand list, under the cell's row. Without this
// script, or if the page cannot be fetched, the link simply leads to that table.
/* global common */
"use strict";

(() => {
  const rows = document.getElementById("rows");
  if (!rows) return;

  /** The row that each link has opened. @type {WeakMap<Element, HTMLTableRowElement>} */
  const opened = new WeakMap();

  /** A caption and the rows of another table's page. @param {string} url */
  async function fetchTable(url) {
    const { content: page } = await common.fetchHtml(url);
    const table = page.querySelector("#rows table");
    if (!table) throw new Error("the page has no rows");
    for (const row of table.querySelectorAll("[id]")) row.removeAttribute("id");
    for (const heading of table.querySelectorAll("thead a")) heading.replaceWith(...heading.childNodes);

    const title = page.querySelector("title")?.text.split(" · ")[0] ?? "";
    const caption = common.element("p", {}, common.element("a", { href: url }, title));
    const part = page.querySelector(".pager span");
    if (part) caption.append(` · ${part.textContent}`);
    return [caption, table];
  }

  /** @param {HTMLAnchorElement} link */
  async function toggle(link) {
    const shown = opened.get(link);
    link.setAttribute("aria-expanded", String(!shown));
    if (shown) {
      shown.remove();
      opened.delete(link);
      return;
    }
    const owner = /** @type {HTMLTableRowElement} */ (link.closest("tr"));
    const row = document.createElement("tr");
    opened.set(link, row);
    const box = document.createElement("div");
    box.append(...(await fetchTable(link.href)));
    if (opened.get(link) !== row) return;
    const cell = row.insertCell();
    cell.colSpan = owner.cells.length;
    cell.append(box);
    row.className = "opened";
    prepare(row);
    owner.after(row);
    if (row.offsetHeight < innerHeight / 2) row.scrollIntoView({ block: "nearest" });
  }

  /** @param {Element} scope */
  function prepare(scope) {
    for (const link of scope.querySelectorAll(".opens")) link.setAttribute("aria-expanded", "false");
  }

  prepare(rows);
  rows.addEventListener("click", (event) => {
    const link = common.linkOf(event, ".opens");
    if (!link || !common.isPlainClick(event)) return;
    event.preventDefault();
    toggle(link).catch(() => location.assign(link.href));
  });
})();
