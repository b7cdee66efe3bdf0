// @ts-check
// Keeps what depends on the chosen line up to date: the permalink, the links to the blame and the
// forge, and the menu of versions, which then leads to the same line there.
/* global common, codeView */
"use strict";

(() => {
  /** @type {HTMLDetailsElement | null} */
  const menu = document.querySelector(".versions");
  document.addEventListener("click", ({ target }) => {
    if (menu && target instanceof Node && !menu.contains(target)) menu.open = false;
  });
  document.addEventListener("keydown", (event) => {
    if (menu && event.key === "Escape") menu.open = false;
  });

  const found = document.querySelector(".bar #permalink");
  if (!codeView || !(found instanceof HTMLAnchorElement)) return;
  const view = codeView;
  const link = found;

  /** @param {string} selector @returns {NodeListOf<HTMLAnchorElement>} */
  const links = (selector) => document.querySelectorAll(selector);

  /** The line whose links are wanted, and the wait for them. */
  let line = 0;
  /** @type {Promise<void> | null} */
  let loading = null;

  /** @param {number} wanted */
  async function fetchLinks(wanted) {
    const { content } = await common.fetchHtml(link.href);
    const made = content.querySelector("main #permalink")?.getAttribute("href");
    if (!made || wanted !== line) return;
    link.href = made;
    const mark = new URL(link.href).searchParams.get("mark");
    for (const version of links(".versions li:not(.compare) a")) version.search = `mark=${mark}`;
    const forge = content.querySelector("main .forge")?.getAttribute("href");
    for (const other of links(".bar .forge")) other.href = forge ?? other.href;
  }

  /** It costs a request, so it waits until the reader turns to one of those links. */
  const load = () => (loading ??= line ? fetchLinks(line) : Promise.resolve());

  function follow() {
    if (line === view.chosenLines().first) return;
    line = view.chosenLines().first;
    loading = null;
    link.hidden = !line;
    link.textContent = "Permalink";
    link.href = `${link.dataset.maker}&line=${line}`;
    for (const blame of links(".bar a[href*='/blame/']")) blame.search = line ? `line=${line}` : "";
  }

  link.addEventListener("click", async (event) => {
    if (!common.isPlainClick(event)) return;
    event.preventDefault();
    await load();
    if (!link.search.includes("mark=")) return location.assign(link.href);
    history.replaceState(history.state, "", link.href + location.hash);
    // Only a secure page has a clipboard. The address bar has the link either way.
    const isCopied = await navigator.clipboard?.writeText(link.href).then(() => true, () => false);
    link.textContent = isCopied ? "Copied" : "In the address bar";
  });
  for (const element of document.querySelectorAll(".bar, .versions"))
    for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, load);
  view.code.addEventListener("lines-chosen", follow);
})();
