// @ts-check
// The blame strip beside the line numbers. It is fetched once the page is shown, so git never delays
// that. Pointing at it, or tapping it, opens a card with the line's commit.
"use strict";

(() => {
  const found = document.getElementById("code");
  if (!found?.dataset.strip) return;
  const code = found;
  const CLOSE_DELAY = 250; // time for the pointer to cross over to the card

  /** @typedef {{first: number, count: number, commit: Element | undefined, original: number, shade: string}} Run */
  /** The run of each line, by its number. @type {Run[]} */
  const runs = [];
  /** What every card ends with, such as that the clone is shallow. @type {Element | null} */
  let note = null;

  const card = document.createElement("div");
  card.className = "card";
  card.id = "blame-card";
  card.hidden = true;
  card.setAttribute("role", "dialog");
  card.setAttribute("aria-label", "The commit of this line");
  code.after(card);

  function draw() {
    for (const row of code.querySelectorAll("div")) {
      const run = runs[Number(row.id.slice(1))];
      if (!run || row.lastElementChild?.matches(".strip")) continue;
      const strip = document.createElement("span");
      strip.className = `strip ${run.shade}`;
      row.append(strip);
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
    const banner = document.createElement("p");
    banner.className = "banner";
    banner.textContent = `No blame: ${reason}`;
    // Under the code, where it moves nothing that is being read.
    card.after(banner);
    const label = document.createElement("span");
    label.className = "tag";
    label.textContent = "no blame";
    label.title = reason;
    document.querySelector(".bar")?.prepend(label);
  }

  async function load() {
    const response = await fetch(code.dataset.strip ?? "").catch(() => null);
    const template = document.createElement("template");
    template.innerHTML = response?.ok ? await response.text().catch(() => "") : "";
    const list = template.content.querySelector("ol");
    note = template.content.querySelector(".note");
    if (!list) return sayWhyNot(template.content.textContent || "The server did not answer.");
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
