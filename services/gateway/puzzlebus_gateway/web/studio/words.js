// @ts-check
// A wall of words or a QR code, which has no picture; and a picture's caption.
import { $ } from "../shared/dom.js";
import * as own from "../shared/own.js";
import { replace, state as pageState, usualValues } from "../shared/page.js";
import { FORGOTTEN } from "./sides.js";

/** @typedef {{ made: "" | "text" | "qr", text: string, qr: string, caption: string, picture: string, saved: { caption?: string } | null }} Values */

/** `made` names the option that makes the wall, in place of a picture. */
export const KEPT = { made: "" };
const EXAMPLES = { text: "CLASS OF\n2027", qr: "https://example.org" };

const state = /** @type {Values} */ (pageState);

export const hasASource = () => Boolean(state.picture || state.made);

/** For a request. An empty field is left out, but an empty caption removes a saved one. @param {Values} values */
export const options = ({ made, text, qr, caption, picture, saved }) => ({
  picture: picture || null,
  text: made === "text" ? text : null,
  qr: made === "qr" ? qr.trim() : null,
  caption: caption.trim() || (saved?.caption ? "" : null),
});

for (const made of /** @type {const} */ (["text", "qr"])) {
  $(`#make-${made}`).onclick = () => {
    replace({ ...usualValues(), ...FORGOTTEN, ...own.chosen("cubes", "palette", "without", "cube_mm", "scheme"), made, [made]: EXAMPLES[made] });
    $(`[name=${made}]`).select();
  };
}

export function draw() {
  for (const made of Object.keys(EXAMPLES)) $(`[name=${made}]`).parentElement.hidden = state.made !== made;
  for (const part of document.querySelectorAll(".of-a-picture")) part.toggleAttribute("hidden", !state.picture);
}
