// @ts-check
// A wall's files, named by what they are for.
import { el } from "./dom.js";
import { fileLinkAt } from "./downloads.js";
import { _ } from "./language.js";

/** @type {Record<string, string>} */
const PURPOSES = {
  "mosaic.json": _("Save the wall, to open it again"),
  "proof.pdf": "One page to send to a client",
  "take-down.pdf": _("Solve the cubes again afterwards"),
  "front.png": _("A picture of the front"),
  "back.png": "A picture of the back",
  "front-distant.png": "The front, from across a room",
  "back-distant.png": "The back, from across a room",
  "moves.txt": _("Every cube's moves, as text"),
  "moves.csv": "The moves, for a spreadsheet",
  "stickers.png": "The stickers, for a paint program",
  "back-stickers.png": "The back's stickers, for a paint program",
  "variants.png": "Other looks, on one sheet",
  "picture.jpg": "Your picture, to keep with the wall",
  "back-picture.jpg": "The back's picture, to keep with it",
};
export const OTHER_FILES = Object.keys(PURPOSES);

/** @type {(owner: string, query: object) => HTMLElement} */
export const guideLink = (owner, query) => fileLinkAt(owner, "guide.pdf", { query, text: _("Print the guide"), className: "button primary" });

/** @type {(owner: string, name: string, query?: object) => HTMLElement} */
export function otherFileLink(owner, name, query) {
  const link = fileLinkAt(owner, name, { query, text: PURPOSES[name], className: "file" });
  link.append(" ", el("span", /** @type {object} */ ({ className: "soft" }), name));
  return link;
}
