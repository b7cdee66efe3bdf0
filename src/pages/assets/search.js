// @ts-check
// The search box and its results by keyboard, and suggestions where a server gives them.
(() => {
  "use strict";

  const PAUSE_MILLISECONDS = 60;

  const found = document.querySelector("form[role=search] input[name=q]");
  if (!(found instanceof HTMLInputElement)) return;
  const box = found;

  /** @param {KeyboardEvent} event */
  function isTaken(event) {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    return isShortcut || event.isComposing || event.defaultPrevented;
  }

  /** @param {EventTarget | null} target */
  function takesText(target) {
    return target instanceof HTMLElement && target.matches("input, textarea, select");
  }

  /**
   * Moves the focus among the results. Above the first is the box.
   * @param {number} step
   * @returns {boolean} whether there was anywhere to go
   */
  function moveAmongResults(step) {
    const results = [...document.querySelectorAll("main a.result")];
    const index = results.findIndex((result) => result === document.activeElement);
    const next = index === 0 && step < 0 ? box : results[index + step];
    if (!(next instanceof HTMLElement)) return false;
    next.focus();
    return true;
  }

  /** @param {KeyboardEvent} event */
  function handlePageKey(event) {
    const target = event.target;
    if (isTaken(event) || (takesText(target) && target !== box)) return;
    const isOnResult = target instanceof Element && target.matches("a.result");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if ((event.key === "/" && target !== box) || (event.key === "Escape" && isOnResult)) {
      box.focus();
      box.select();
      event.preventDefault();
    } else if (event.key === "Escape" && target === box) {
      box.blur();
      event.preventDefault();
    } else if (step && !event.shiftKey) {
      const isAtTop = target === document.body && scrollY === 0;
      if ((isOnResult || target === box || isAtTop) && moveAmongResults(step))
        event.preventDefault();
    }
  }

  /**
   * Makes the box a combobox. The focus stays in it while the arrows choose an option.
   * @param {string} address of the options, without a query
   */
  function offerSuggestions(address) {
    const list = document.createElement("div");
    list.id = "suggestions";
    list.setAttribute("role", "listbox");
    list.setAttribute("aria-label", "Suggestions");
    list.translate = false;
    box.after(list);
    box.autocomplete = "off";
    box.setAttribute("role", "combobox");
    box.setAttribute("aria-autocomplete", "list");
    box.setAttribute("aria-controls", list.id);

    let chosen = -1;
    let timer = 0;
    let request = new AbortController();

    /** @param {number} index of an option, or -1 for what was typed */
    function choose(index) {
      chosen = index;
      [...list.children].forEach((option, at) => {
        option.id = `suggestion-${at}`;
        option.setAttribute("aria-selected", String(at === index));
      });
      const option = list.children[index];
      if (option) box.setAttribute("aria-activedescendant", option.id);
      else box.removeAttribute("aria-activedescendant");
      option?.scrollIntoView({ block: "nearest" });
    }

    /** @param {string} options as the server wrote them */
    function show(options) {
      list.innerHTML = options;
      list.hidden = list.children.length === 0;
      box.setAttribute("aria-expanded", String(!list.hidden));
      choose(-1);
    }

    function cancel() {
      clearTimeout(timer);
      request.abort();
    }

    function close() {
      cancel();
      show("");
    }

    async function ask() {
      const { signal } = (request = new AbortController());
      try {
        const response = await fetch(`${address}?q=${encodeURIComponent(box.value)}`, { signal });
        const options = response.ok ? await response.text() : "";
        if (!signal.aborted) show(options);
      } catch {
        if (!signal.aborted) show(""); // The form still works without them.
      }
    }

    box.addEventListener("input", () => {
      cancel();
      choose(-1);
      if (box.value.trim()) timer = setTimeout(ask, PAUSE_MILLISECONDS);
      else show("");
    });
    box.addEventListener("keydown", (event) => {
      if (list.hidden || isTaken(event)) return;
      const stops = list.children.length + 1;
      const option = list.children[chosen];
      if (event.key === "ArrowDown") choose(((chosen + 2) % stops) - 1);
      else if (event.key === "ArrowUp") choose(((chosen + stops) % stops) - 1);
      else if (event.key === "Escape") close();
      else if (event.key === "Enter" && option instanceof HTMLElement) option.click();
      else return;
      event.preventDefault();
    });
    box.addEventListener("blur", close);
    addEventListener("pagehide", close);
    // A click on an option must not take the focus, which would close the list under it.
    list.addEventListener("mousedown", (event) => event.preventDefault());
    show("");
  }

  box.setAttribute("aria-keyshortcuts", "/");
  document.addEventListener("keydown", handlePageKey);
  if (document.body.dataset.suggest) offerSuggestions(document.body.dataset.suggest);
})();
