// @ts-check
// The old wall whose cubes are to be turned into this one.
import * as api from "../shared/api.js";
import { $, say } from "../shared/dom.js";
import * as own from "../shared/own.js";
import { state as pageState, replace } from "../shared/page.js";
import { Reply } from "../shared/reply.js";

/** @typedef {{ width: number, height: number, saved: { title: string } }} Inspection */

/** `saved_after` is the old wall of a finished wall that is being touched up, for a next picture to start from. */
export const KEPT = { after: null, saved_after: null };

const state = /** @type {{ after: string | null, saved_after: string | null, saved: object | null, cubes: string }} */ (pageState);
const inspecting = new Reply("inspect");

/** The title of the old wall that a saved wall's own moves start from. @type {string | undefined} */
let inTheFile;

/** @type {(title: string) => string} */
const named = (title) => (title ? `the old wall “${title}”` : "an old wall with no title");

/** An old wall decides the size and the colour scheme. @param {string} after */
export const startingFrom = (after) => ({ after, cubes: "", scheme: "" });

/** Throws if the file cannot serve, so that it does not replace one that can. @type {(file: File, signal: AbortSignal) => Promise<object>} */
export async function take(file, signal) {
  const after = await api.upload(file, signal).catch((problem) => {
    throw problem.code === "not-a-picture" ? new Error(`${file.name} is not a saved wall. Choose the old wall's mosaic.json.`) : problem;
  });
  await api.call("preview", { picture: after, after }, signal);
  return startingFrom(after);
}

export const forTheNextPicture = () => state.after ?? state.saved_after;

/** Asks before a new picture loses the old wall that a saved wall started from. */
export function mayBeLeft() {
  if (inTheFile === undefined || forTheNextPicture()) return true;
  return confirm(`This wall is made from the cubes of ${named(inTheFile)}. The new picture will start from solved cubes, unless you choose that wall's mosaic.json again.

Open the new picture?`);
}

/** @param {{ after_wall?: string } | undefined} preview */
export function draw(preview) {
  inTheFile = state.saved && !state.after ? preview?.after_wall : undefined;
  const { value: old } = /** @type {{ value?: Inspection }} */ (state.after ? inspecting.to({ picture: state.after }) : {});
  const which = old ? `${named(old.saved.title)}, ${old.width / 3} × ${old.height / 3}` : "an old wall";
  $("#old-wall").hidden = !state.after && inTheFile === undefined;
  $("#no-after").hidden = !state.after;
  say($("#old-wall p"), `The moves start from the cubes of ${inTheFile === undefined ? which : named(inTheFile)}.`);
}

$("#no-after").onclick = () => replace({
  ...KEPT,
  ...(!state.saved && { ...own.chosen("scheme"), cubes: state.cubes || (own.get("cubes") ?? "") }),
});
