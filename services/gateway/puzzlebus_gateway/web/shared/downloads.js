// The files of a job or of a kept wall. They are fetched, not visited, so that the page can tell of the wait and of a failure.
import * as api from "./api.js";
import { el } from "./dom.js";
import { _ } from "./language.js";
import { during, guarded } from "./notices.js";
import { url } from "./requests.js";

const KEPT = 60_000; // ms for the browser to save a file, before its memory is given back.
const underWay = new Set();

async function save(name, path, query) {
  const href = URL.createObjectURL(await during(_("Preparing {name}…", { name }), api.file(path, query)));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT);
}

export const fileLink = (id, ...rest) => fileLinkAt(api.jobPath(id), ...rest);

export function fileLinkAt(owner, name, { query = {}, text = name, className = "button" } = {}) {
  const path = `${owner}/files/${name}`;
  const href = url(path, query);
  const onclick = guarded(async (event) => {
    event.preventDefault();
    if (underWay.has(href)) return;
    underWay.add(href);
    await save(name, path, query).finally(() => underWay.delete(href));
  });
  return el("a", { href, download: name, className, onclick }, text);
}
