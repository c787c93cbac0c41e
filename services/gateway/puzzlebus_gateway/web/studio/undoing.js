// @ts-check
// Undo and Redo for touch-ups. A stroke can always be undone, since the design lists its strokes.
// Clearing and mending can be undone, and anything redone, until the page is reloaded.
import { $, same } from "../shared/dom.js";
import { state as pageState, update } from "../shared/page.js";
import * as sides from "./sides.js";
import { withoutLastStroke } from "./touch-ups.js";

/** @typedef {(object[] | undefined)[]} Sheets The touch-ups of the front, and of any back. */
/** @typedef {{ before: Sheets, after: Sheets }} Step */

const state = /** @type {{ done: Step[], undone: Step[] }} */ (pageState);

/** The changes for a step that is more than a stroke. @param {Sheets} after */
export const stepTo = (after) => ({ ...sides.withSheets(after), done: [...state.done, { before: sides.sheets(), after }], undone: [] });

/** @returns {Step | null} */
function lastStep() {
  const [after, last] = [sides.sheets(), state.done.at(-1)];
  if (last && same(last.after, after)) return last;
  // A cube may be impossible because of the other side's strokes, so Undo goes on to those.
  const side = (sides.isBehind() ? [1, 0] : [0, 1]).find((each) => after[each]?.length);
  return side === undefined ? null : { before: after.with(side, withoutLastStroke(after[side])), after };
}

/** @returns {Step | null} */
function nextStep() {
  const next = state.undone.at(-1);
  return next && same(next.before, sides.sheets()) ? next : null;
}

/** It turns to the other side if only that one changes. @param {Sheets} sheets */
function showing(sheets) {
  const shown = Number(sides.isBehind());
  const isUnseen = same(sheets[shown], sides.sheets()[shown]);
  return sides.withSheets(sheets, ["front", "back"][isUnseen ? 1 - shown : shown]);
}

function undo() {
  const step = lastStep();
  if (step) update({ ...showing(step.before), done: state.done.filter((each) => each !== step), undone: [...state.undone, step] });
}

function redo() {
  const step = nextStep();
  if (step) update({ ...showing(step.after), done: [...state.done, step], undone: state.undone.slice(0, -1) });
}

$("#undo").onclick = undo;
$("#redo").onclick = redo;
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = /** @type {Element} */ (event.target).matches("[type=text], [type=number]");
  if (isTyping || !["z", "y"].includes(key) || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault(); // The browser would also undo whatever was typed last.
  if (key === "y" || event.shiftKey) redo();
  else undo();
});

export function draw() {
  $("#undo").disabled = !lastStep();
  $("#redo").disabled = !nextStep();
}
