// @ts-check
// Erases a visitor's pictures from the server, before they would expire.
import * as api from "./api.js";
import { during } from "./notices.js";
import { isGone } from "./problems.js";

/** @typedef {Record<string, unknown>} Request */

const UPLOADS = ["picture", "back", "after", "original", "original_back"];
const OF_A_DESIGN = `Erase this design's pictures from the server? Any that you opened before them stay, until you go back to them and erase them too.

Your settings and touch-ups stay in this page's address. To go on with them, choose the same picture again.`;
const OF_A_JOB = `Erase this wall, its files and its pictures from the server?

Files that you have downloaded stay, and so does a wall that you have started building. That holds no photograph.`;

/** @type {(request: Request) => string[]} */
const uploadsOf = (request) => UPLOADS.map((name) => request[name]).filter(Boolean).map((id) => `pictures/${encodeURIComponent(String(id))}`);

/** @param {string[]} paths */
async function erase(paths) {
  for (const path of paths) {
    await api.erase(path).catch((problem) => {
      if (!isGone(problem)) throw problem;
    });
  }
}

/** @param {Request} request */
export async function eraseDesign(request) {
  if (!confirm(OF_A_DESIGN)) return;
  await during("Erasing…", erase(uploadsOf(request)).then(() => location.reload()));
}

/** @param {{ id: string, request: Request }} job */
export async function eraseJob({ id, request }) {
  if (!confirm(OF_A_JOB)) return;
  await during("Erasing…", erase([...uploadsOf(request), api.jobPath(id)]).then(() => location.replace("/")));
}
