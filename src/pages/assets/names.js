// @ts-check
// The name under the pointer, under a held finger, or reached with Tab: its other occurrences light
// up, and where a server stands behind the page, a card tells of it. Escape closes the card, and the
// down arrow goes into it.
/* global common, codeView */
"use strict";

(() => {
  if (!codeView) return;
  const { code } = codeView;

  const NAMES = "a:is(.r, .d, .m, .u)";
  const OPEN_DELAY = 350;
  const CLOSE_DELAY = 200; // time for the pointer to cross over to the card
  const HOLD_DELAY = 450;
  const MARGIN = 8;

  /** @param {Event} event */
  const nameAt = (event) => common.linkOf(event, `#code ${NAMES}`);
  /** @param {Element} name */
  const rowOf = (name) => /** @type {HTMLElement} */ (name.closest("div"));

  /** What a name has in common with the other occurrences of its symbols. An exported page does
   * not tell symbols, so there it is the spelling, the colour and the line of the definition.
   * @param {HTMLAnchorElement} name */
  function keysOf(name) {
    if (name.dataset.s) return name.dataset.s.split(" ");
    const look = `${name.textContent} ${name.className.replace(/^.|\s*lit$/g, "")}`;
    if (name.matches(".m")) return [look];
    const destination = `${look} ${name.getAttribute("href")}`;
    return name.hash.startsWith("#L") ? [destination] : [destination, `${look} #${rowOf(name).id}`];
  }

  /** @type {Map<string, Element[]> | null} */
  let namesByKey = null;
  /** @type {Element[]} */
  let lit = [];

  function indexNames() {
    /** @type {Map<string, Element[]>} */
    const index = new Map();
    for (const name of code.querySelectorAll(NAMES))
      for (const key of keysOf(/** @type {HTMLAnchorElement} */ (name)))
        if (!index.get(key)?.push(name)) index.set(key, [name]);
    return index;
  }

  /** @param {HTMLAnchorElement | null} name */
  function light(name) {
    for (const other of lit) other.classList.remove("lit");
    lit = name ? keysOf(name).flatMap((key) => (namesByKey ??= indexNames()).get(key) ?? []) : [];
    for (const other of lit) other.classList.add("lit");
  }

  const label = "About this name";
  const card = common.element("div", { class: "card", id: "card", hidden: "", role: "dialog", "aria-label": label });
  code.after(card);

  /** The name that the card is about, or will be. @type {HTMLAnchorElement | null} */
  let subject = null;
  let timer = 0;

  /** Columns are bytes. A name that follows anything but ASCII on its line tells its own.
   * @param {HTMLElement} name */
  function columnOf(name) {
    const before = document.createRange();
    before.setStart(rowOf(name), 1);
    before.setEndBefore(name);
    return name.dataset.c ?? before.toString().length + 1;
  }

  /** Under the name, or above it if there is more room. @param {Element} name */
  function placeCard(name) {
    const box = name.getClientRects()[0];
    const { clientWidth, clientHeight } = document.documentElement;
    const below = clientHeight - box.bottom - MARGIN;
    const above = box.top - MARGIN;
    card.style.left = "0";
    card.style.maxHeight = `${Math.max(above, below) - MARGIN}px`;
    const { offsetWidth: width, offsetHeight: height } = card;
    card.style.left = `${Math.max(MARGIN, Math.min(box.left, clientWidth - width - MARGIN))}px`;
    card.style.top = `${height <= below ? box.bottom + 4 : box.top - height - 4}px`;
  }

  function closeCard() {
    clearTimeout(timer);
    subject?.removeAttribute("aria-describedby");
    subject = null;
    card.hidden = true;
  }

  /** @param {HTMLAnchorElement} name */
  async function openCard(name) {
    closeCard();
    subject = name;
    const place = `line=${rowOf(name).id.slice(1)}&column=${columnOf(name)}`;
    const url = `${code.dataset.card}?${place}&version=${code.dataset.version}`;
    const { content } = await common.fetchHtml(url);
    if (subject !== name || !content.firstChild || !name.isConnected) return;
    card.replaceChildren(content);
    card.hidden = false;
    name.setAttribute("aria-describedby", card.id);
    placeCard(name);
  }

  /** @param {HTMLAnchorElement | null} name */
  function attend(name) {
    light(name);
    clearTimeout(timer);
    if (name && name === subject) return;
    if (name?.dataset.s) timer = setTimeout(openCard, OPEN_DELAY, name);
    else timer = setTimeout(closeCard, CLOSE_DELAY);
  }

  /** A finger neither points nor leaves. @param {(event: PointerEvent) => void} handle
   * @returns {(event: PointerEvent) => void} */
  const unlessTouched = (handle) => (event) => event.pointerType === "touch" || handle(event);

  code.addEventListener("pointerover", unlessTouched((event) => !event.buttons && nameAt(event) && attend(nameAt(event))));
  code.addEventListener("pointerout", unlessTouched((event) => nameAt(event) && attend(null)));
  code.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && !pressed && attend(null));
  // Not every focus opens a card: Back gives it to the name that was clicked.
  code.addEventListener("keyup", (event) => event.key === "Tab" && attend(nameAt(event)));
  code.addEventListener("lines-chosen", closeCard);
  code.addEventListener("lines-loaded", () => (namesByKey = null));

  card.addEventListener("pointerenter", () => attend(subject));
  card.addEventListener("pointerleave", unlessTouched(() => attend(null)));
  card.addEventListener("focusin", () => attend(subject));
  card.addEventListener("focusout", (event) => event.relatedTarget && attend(null));
  addEventListener("scroll", () => card.hidden || closeCard(), { passive: true });

  /** The name that a finger last came down on, if it has a card. @type {HTMLAnchorElement | null} */
  let pressed = null;
  let pressedAt = 0;
  let holdTimer = 0;

  /** The card takes the place of the link's menu, and of dragging it. @param {Event} [event] */
  function hold(event) {
    if (!pressed) return;
    event?.preventDefault();
    if (subject === pressed) return;
    light(pressed);
    openCard(pressed);
  }

  document.addEventListener("pointerdown", (event) => {
    const name = nameAt(event);
    pressed = event.pointerType === "touch" && name?.dataset.s ? name : null;
    pressedAt = event.timeStamp;
    if (event.target instanceof Node && card.contains(event.target)) return;
    closeCard();
    light(name);
    if (pressed) holdTimer = setTimeout(hold, HOLD_DELAY);
  });
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => clearTimeout(holdTimer));
  for (const type of ["contextmenu", "dragstart"]) code.addEventListener(type, hold);
  // Lifting a held finger follows no link. On a busy page, the timer may run out during a mere tap.
  code.addEventListener("click", (event) => {
    if (pressed && subject === pressed && event.timeStamp - pressedAt >= HOLD_DELAY) event.preventDefault();
  });

  document.addEventListener("keydown", (event) => {
    pressed = null;
    if (event.key === "Escape") {
      if (card.contains(document.activeElement)) subject?.focus();
      closeCard();
    } else if (event.key === "ArrowDown" && !card.hidden && document.activeElement === subject) {
      event.preventDefault();
      card.querySelector("a")?.focus();
    }
  });
})();
