// @ts-check
// What a link to a line hands on to the page that it opens: the name that it is about, and the
// version of the text that it was made for, since the index may have been updated since. They go
// through storage, which also reaches a new tab, so that URLs stay fit to share.
/* global common */
"use strict";

(() => {
  const KEY = "followed-link";
  const code = document.getElementById("code");

  // A permalink has led to this line, or with 0 to none. The other scripts read it from the URL.
  const marked = code?.dataset.marked;
  if (marked) {
    const url = new URL(location.href);
    const isUnmoved = url.searchParams.get("line") === marked;
    if (!isUnmoved) url.search = marked === "0" ? "" : `line=${marked}`;
    if (!isUnmoved || !url.hash) url.hash = marked === "0" ? "" : `L${marked}`;
    history.replaceState(history.state, "", url);
  }

  for (const type of ["click", "auxclick", "contextmenu"])
    document.addEventListener(type, (event) => {
      const link = common.linkOf(event, "a[href*='#L']");
      if (link) common.store(KEY, [link.href, link.dataset.v, common.nameIn(link)].join("\n"));
    });

  const [url, version, name] = common.recall(KEY).split("\n");
  if (url !== location.href || !code) return;
  common.store(KEY, "");
  code.dataset.name = name;
  if (!version || version === code.dataset.version) return;
  const warning = "The file has changed since that link was made, so the line may be another.";
  document.querySelector(".bar")?.after(common.element("p", { class: "moved", role: "alert" }, warning));
})();
