// @ts-check
// A link to a line was made for one text of its file, and the index may have been updated since.
// The link tells that text's version, which is handed on to the page that it opens. It goes through
// storage, which also reaches a new tab, so that URLs stay fit to share.
"use strict";

(() => {
  const KEY = "refscope-followed-link";

  // A permalink has led to this line, or with 0 to none. The other scripts read it from the URL.
  const marked = document.getElementById("code")?.dataset.marked;
  if (marked) {
    const url = new URL(location.href);
    const isUnmoved = url.searchParams.get("line") === marked;
    if (!isUnmoved) url.search = marked === "0" ? "" : `line=${marked}`;
    if (!isUnmoved || !url.hash) url.hash = marked === "0" ? "" : `L${marked}`;
    history.replaceState(history.state, "", url);
  }

  /** A browser may forbid storage. @param {(storage: Storage) => void} use */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      // The link then works as any other.
    }
  }

  for (const type of ["click", "auxclick", "contextmenu"])
    document.addEventListener(type, (event) => {
      const link = event.target instanceof Element && event.target.closest("a[data-v]");
      if (link instanceof HTMLAnchorElement)
        withStorage((storage) => storage.setItem(KEY, `${link.dataset.v} ${link.href}`));
    });

  withStorage((storage) => {
    const [version, url] = storage.getItem(KEY)?.split(" ") ?? [];
    const code = document.getElementById("code");
    if (url !== location.href || !code) return;
    storage.removeItem(KEY);
    if (version === code.dataset.version) return;
    const notice = document.createElement("p");
    notice.className = "moved";
    notice.setAttribute("role", "alert");
    notice.textContent = "The file has changed since that link was made, so the line may be another.";
    document.querySelector(".bar")?.after(notice);
  });
})();
