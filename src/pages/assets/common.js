// @ts-check
// What several scripts need. Scripts share through globals, since a page from file:// may load no
// modules.
/* exported common */
"use strict";

const common = (() => {
  const PATIENCE_SECONDS = 15;

  /** Fetches HTML, and never fails or waits for ever. The status is 0 if there was no answer, and
   * the content is empty unless all went well.
   * @param {string} url
   * @returns {Promise<{status: number, content: DocumentFragment}>} */
  async function fetchHtml(url, seconds = PATIENCE_SECONDS) {
    const template = document.createElement("template");
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), seconds * 1000);
    try {
      const response = await fetch(url, { signal: request.signal });
      if (response.ok) template.innerHTML = await response.text();
      return { status: response.status, content: template.content };
    } catch {
      return { status: 0, content: template.content };
    } finally {
      clearTimeout(timer);
    }
  }

  /** What an earlier page has stored, or "". A browser may forbid storage.
   * @param {string} key */
  function recall(key) {
    try {
      return localStorage.getItem(`refscope-${key}`) ?? "";
    } catch {
      return "";
    }
  }

  /** @param {string} key @param {string} value */
  function store(key, value) {
    try {
      localStorage.setItem(`refscope-${key}`, value);
    } catch {
      // Every page works without what was stored.
    }
  }

  /** @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {Record<string, string>} attributes @param {...(Node | string)} children */
  function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  /** The link that an event happened in. @param {Event} event */
  function linkOf({ target }, selector = "a") {
    const link = target instanceof Element ? target.closest(selector) : null;
    return link instanceof HTMLAnchorElement ? link : null;
  }

  /** The name that a link is about. In a list of results, it is the bold part of a line.
   * @param {Element} link */
  const nameIn = (link) => (link.querySelector("b, mark") ?? link.firstChild)?.textContent?.trim() ?? "";

  /** Whether a click asks for no new tab, window or download. @param {MouseEvent} event */
  const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

  /** Where the view starts, under the header and the bar. */
  const viewTop = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

  /** Scrolls a box sideways, if that is needed to show all of something in it.
   * @param {Element} box @param {Element | Range} inner */
  function showSideways(box, inner) {
    const { left, right, width } = inner.getBoundingClientRect();
    const start = box.getBoundingClientRect().left;
    if (left < start || right > start + box.clientWidth)
      box.scrollLeft += left - start - Math.max(0, box.clientWidth - width) / 2;
  }

  return { fetchHtml, recall, store, element, linkOf, nameIn, isPlainClick, viewTop, showSideways };
})();
