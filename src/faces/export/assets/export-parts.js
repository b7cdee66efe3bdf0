// @ts-check
// What the drawn pages have in common. The markup is that of the server's pages, so that one set of
// style sheets serves both. Text only ever becomes a text node.
/* global common */
/* exported exportParts */
"use strict";

const exportParts = (() => {
  /** @typedef {Node | string | false | undefined} Child */

  const asked = new URLSearchParams(location.search);

  /**
   * A control character shows as it does in the source: as its picture, or as U+FFFD for each byte
   * of one that reorders text.
   * @param {string} text
   */
  function visible(text) {
    const ordered = text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd".repeat(3));
    // eslint-disable-next-line no-control-regex
    return ordered.replace(/[\0-\x08\x0b-\x1f\x7f]/g, (control) =>
      String.fromCharCode(0x2400 + Math.min(control.charCodeAt(0), 0x21)),
    );
  }

  /**
   * @param {keyof HTMLElementTagNameMap} tagName
   * @param {Record<string, string>} attributes
   * @param {...Child} children
   */
  function element(tagName, attributes, ...children) {
    const shown = children.flatMap((child) => (child ? [typeof child === "string" ? visible(child) : child] : []));
    return common.element(tagName, attributes, ...shown);
  }

  /** @param {number} number */
  const count = (number) => number.toLocaleString("en-US");

  /**
   * @param {number} number
   * @param {string} noun
   */
  const countOf = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

  /**
   * @param {ExportLink} link
   * @param {string} classes
   */
  function symbolLink([id, name], classes) {
    return element("a", { class: classes, href: `symbol.html?id=${id}` }, name || "(unnamed)");
  }

  /**
   * @param {ExportPlace} place
   * @param {string} classes
   */
  function placeLink([path, page, line], classes) {
    return element("a", { class: classes, href: `${page}#L${line}` }, `${path}:${line}`);
  }

  /** @param {string} text */
  const tag = (text) => element("small", { class: "tag" }, text);

  /** @param {string[]} pieces */
  function code(pieces) {
    const nodes = pieces.map((text, i) => (i % 2 && text ? element("b", {}, text) : text));
    return element("code", {}, ...nodes);
  }

  /**
   * @param {string} page
   * @param {ExportRow} row
   */
  function listingRow(page, [line, pieces, roles, ...beside]) {
    const target = { class: "line", href: `${page}#L${line}` };
    const link = element("a", target, element("span", {}, String(line)), " ", code(pieces));
    const notes = element("span", { class: "notes" });
    for (const role of roles) {
      const look = { class: role === "write" ? "role writes" : "role" };
      notes.append(["guessed", "by name"].includes(role) ? tag(role) : element("span", look, role));
    }
    for (const symbol of beside) notes.append(symbolLink(symbol, "note"));
    return element("li", {}, link, notes.hasChildNodes() && notes);
  }

  /** @param {ExportGroup} group */
  function fileHeading([path, page, generated]) {
    const nameStart = path.lastIndexOf("/") + 1;
    const name = element("span", {}, path.slice(nameStart));
    const link = element("a", { class: "path", href: page }, path.slice(0, nameStart), name);
    return element("h3", {}, link, ...(generated ? [" ", tag("generated")] : []));
  }

  /**
   * The windows of a huge file share one heading.
   * @param {ExportGroup[]} groups
   */
  function listing(groups) {
    const whole = element("div", { class: "listing", translate: "no" });
    groups.forEach(([path, page, , ...rows], i) => {
      if (path !== groups[i - 1]?.[0]) whole.append(fileHeading(groups[i]), element("ul", {}));
      whole.lastElementChild?.append(...rows.map((row) => listingRow(page, row)));
    });
    return whole;
  }

  /**
   * @param {string} id
   * @param {string} title
   * @param {number} total
   * @param {...Child} children
   */
  function section(id, title, total, ...children) {
    const heading = element("h2", {}, `${title} `, element("small", {}, count(total)));
    return element("section", { id }, heading, ...children);
  }

  /** The page of a long list that the URL asks for, from 1. */
  const pageNumber = Math.max(parseInt(asked.get("page") ?? "", 10) || 1, 1);

  /**
   * @param {string} label
   * @param {number} total
   * @param {number} pageSize
   * @param {Record<string, string>} query the list's URL, without the page
   */
  function pager(label, total, pageSize, query) {
    const last = Math.ceil(total / pageSize);
    if (last <= 1) return undefined;
    /** @type {(text: string, page: number) => HTMLElement} */
    const step = (text, page) => {
      const href = `?${new URLSearchParams({ ...query, page: String(page) })}`;
      return element("a", page >= 1 && page <= last && page !== pageNumber ? { href } : {}, text);
    };
    const from = count((pageNumber - 1) * pageSize + 1);
    const to = count(Math.min(pageNumber * pageSize, total));
    return element(
      "nav",
      { class: "pager", "aria-label": label },
      element("span", {}, `Results ${from}–${to} of ${count(total)}`),
      step("First", 1),
      step("Previous", pageNumber - 1),
      step("Next", pageNumber + 1),
      step("Last", last),
    );
  }

  /**
   * The top of a page. It also names the document.
   * @param {string} title
   * @param {string | undefined} kind
   * @param {...Child} children
   */
  function summary(title, kind, ...children) {
    document.title = document.title.replace(/^.*? · /, () => `${visible(title)} · `);
    const heading = element("h1", {}, title, kind && " ", kind && element("small", {}, kind));
    return element("div", { class: "summary" }, heading, ...children);
  }

  /** @param {string} explanation */
  const missing = (explanation) => [summary("Not found", undefined, element("p", {}, explanation))];

  /**
   * Fills the page, if it is the one named. It is aria-busy until it is whole.
   * @param {string} name
   * @param {(show: (parts: Child[]) => void) => Promise<void>} fill
   */
  async function draw(name, fill) {
    const drawn = document.getElementById("drawn");
    if (drawn?.dataset.page !== name) return;
    /** @param {Child[]} parts */
    const show = (parts) => drawn.replaceChildren(...element("div", {}, ...parts).childNodes);
    drawn.setAttribute("aria-busy", "true");
    show([element("p", { class: "remark" }, "Loading…")]);
    try {
      await fill(show);
    } catch (error) {
      const reason = element("p", { role: "alert" }, error instanceof Error ? error.message : "");
      show([summary("The site's data cannot be read", undefined, reason)]);
    }
    drawn.setAttribute("aria-busy", "false");
    if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }

  return {
    asked,
    pageNumber,
    element,
    count,
    countOf,
    symbolLink,
    placeLink,
    tag,
    code,
    listing,
    section,
    pager,
    summary,
    missing,
    draw,
  };
})();
