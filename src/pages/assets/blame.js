// @ts-check
// The blame strip beside the line numbers. It is fetched once the page is shown, so git never delays
// that. Pointing at it, or tapping it, opens a card with the line's commit.
/* global common, codeView */
"use strict";

(() => {
  if (!codeView?.code.dataset.strip) return;
  const { code, rows, numberOf } = codeView;
  const PATIENCE_SECONDS = 300; // git may be slow, and the server ends it at its own limit
  const CLOSE_DELAY = 250; // time for the pointer to cross over to the card

  /** @typedef {{first: number, count: number, commit: Element | undefined, original: number, shade: string}} Run */
  /** The run of each line, by its number. @type {Run[]} */
  const runs = [];
  /** What every card ends with, such as that the clone is shallow. @type {Element | null} */
  let note = null;

  const label = "The commit of this line";
  const card = common.element("div", { class: "card", id: "blame-card", hidden: "", role: "dialog", "aria-label": label });
  code.after(card);

  function draw() {
    for (const row of rows) {
      const run = runs[numberOf(row)];
      if (run && !row.lastElementChild?.matches(".strip"))
        row.append(common.element("span", { class: `strip ${run.shade}` }));
    }
  }

  /** @param {Run} run @param {number} line */
  function describe(run, line) {
    const article = document.createElement("article");
    if (run.commit) article.innerHTML = run.commit.innerHTML;
    else article.textContent = "Not committed";
    /** @type {HTMLAnchorElement | null} */
    const before = article.querySelector(".before");
    if (before && run.original) before.search += `&line=${run.original + line - run.first}`;
    else before?.remove();
    if (note) article.append(note);
    return article;
  }

  let timer = 0;
  function close() {
    card.hidden = true;
  }

  /** @param {Event} event */
  function open({ target }) {
    if (!(target instanceof Element) || !target.matches(".strip")) return;
    clearTimeout(timer);
    const line = Number(target.parentElement?.id.slice(1));
    card.replaceChildren(describe(runs[line], line));
    card.hidden = false;
    const box = target.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    card.style.left = "0";
    card.style.left = `${Math.max(0, Math.min(box.right, clientWidth - card.offsetWidth))}px`;
    card.style.top = `${Math.min(box.top, clientHeight - card.offsetHeight)}px`;
  }

  /** @param {PointerEvent} event */
  function closeSoon(event) {
    clearTimeout(timer);
    if (event.pointerType !== "touch") timer = setTimeout(close, CLOSE_DELAY);
  }

  /** @param {string} reason */
  function sayWhyNot(reason) {
    // Under the code, where it moves nothing that is being read.
    card.after(common.element("p", { class: "banner" }, `No blame: ${reason}`));
    document.querySelector(".bar")?.prepend(common.element("span", { class: "tag", title: reason }, "no blame"));
  }

  async function load() {
    const { content } = await common.fetchHtml(code.dataset.strip ?? "", PATIENCE_SECONDS);
    const list = content.querySelector("ol");
    note = content.querySelector(".note");
    if (!list) return sayWhyNot(content.textContent || "The server did not answer.");
    let isDark = false;
    for (const numbers of list.dataset.runs?.split(",") ?? []) {
      const [first, count, place, original] = numbers.split(" ").map(Number);
      const commit = list.children[place];
      isDark = isDark !== (commit !== runs[first - 1]?.commit);
      const shade = commit ? (isDark ? "dark" : "light") : "uncommitted";
      const run = { first, count, commit, original, shade };
      for (let line = first; line < first + count; line++) runs[line] = run;
    }
    draw();
    code.addEventListener("lines-loaded", draw);
  }

  code.addEventListener("pointerover", open);
  code.addEventListener("pointerout", closeSoon);
  card.addEventListener("pointerenter", () => clearTimeout(timer));
  card.addEventListener("pointerleave", closeSoon);
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && !target.closest(".strip, #blame-card")) close();
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
  addEventListener("scroll", close, { passive: true });
  load();
})();
