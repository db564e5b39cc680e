// A browser shows a linked notebook as raw text when the page is a file, so save it by script.

import { carriedBy, make } from "./dom.js";

for (const link of document.querySelectorAll("a[href^='_sources/'][href$='.ipynb']")) {
  const name = decodeURIComponent(link.pathname.split("/").at(-1));
  Object.assign(link, { download: name, target: "" });
  if (location.protocol !== "file:") continue;
  link.onclick = async (event) => {
    event.preventDefault();
    const notebook = new Blob([await carriedBy(`${link.href}.js`)], {
      type: "application/x-ipynb+json",
    });
    make("a", { href: URL.createObjectURL(notebook), download: name }).click();
  };
}
