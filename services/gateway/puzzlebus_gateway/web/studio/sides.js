// A wall of two pictures. The state has the values of the `side` that is being worked on under their usual names,
// so the rest of the studio need not know; those of the `other` side wait their turn.
import { OPTIONS } from "/facts.js";
import { $, say } from "../shared/dom.js";
import { replace, state, update, usualValues } from "../shared/page.js";
import { paint, withGaps } from "../shared/wall.js";

/** `is_saved_back` marks the back of a saved wall, whose `picture` is that wall's file. `drop_back` keeps that back from returning. */
export const KEPT = { side: "front", other: null, is_saved_back: false, drop_back: false };

/** The options that each picture has for itself. */
const OWN = Object.keys(OPTIONS.mosaic).filter((name) => `back_${name}` in OPTIONS.mosaic);
const ALSO_OWN = ["picture", "is_saved_back", "auto_background", "variant_without", "variant_background", "sheets", "job_edits"];
/** What passes when another picture comes on the easel. */
export const FORGOTTEN = { done: [], undone: [], nearby: null, cursor: null };
const REMOVING = "The back's touch-ups will go with its picture. Your browser's Back button returns to them.\n\nRemove the picture?";

const ownOf = (values) => Object.fromEntries([...OWN, ...ALSO_OWN].filter((name) => name in values).map((name) => [name, values[name]]));

export const isBehind = () => Boolean(state.other) && state.side === "back";

/** The state as each side has it, the front first. With one picture, the back is null. */
export function both() {
  const other = state.other && { ...state, ...state.other };
  return isBehind() ? [other, state] : [state, other];
}

/** One request, from what `optionsOf(values)` gives for each side alone. */
export function request(optionsOf) {
  const [front, back] = both();
  if (!back) return optionsOf(front);
  const behind = Object.entries(optionsOf(back)).filter(([name]) => OWN.includes(name));
  const twins = Object.fromEntries(behind.map(([name, value]) => [`back_${name}`, value]));
  return { ...optionsOf(front), ...twins, back: back.is_saved_back ? null : back.picture, sides: 2 };
}

/** The values of a back, from a request's options or from none. */
export function backFrom(options, more) {
  const given = OWN.filter((name) => `back_${name}` in options).map((name) => [name, options[`back_${name}`]]);
  const { edits = [], ...own } = Object.fromEntries(given);
  return { ...ownOf(usualValues()), ...own, auto_background: !own.background, job_edits: edits, ...more };
}

/** The changes that give each side these values, and turn to `side`. */
export function having([front, back], side = state.side) {
  if (!back) return { ...ownOf(front), other: null, side: "front" };
  const [shown, other] = side === "back" ? [back, front] : [front, back];
  return { ...ownOf(shown), other: ownOf(other), side };
}

/** The touch-ups of the front, and of any back. */
export const sheets = () => both().map((values) => values?.sheets);
export const withSheets = (ofBoth, shown) => having(both().map((values, side) => values && { ...values, sheets: ofBoth[side] }), shown);
export const hasTouchUps = (values) => values?.sheets.length > 0 || values?.job_edits.length > 0;

const turnTo = (side) => update({ ...having(both(), side), nearby: null, cursor: null });

$("#front-side").onclick = () => turnTo("front");
$("#back-side").onclick = () => turnTo("back");
$("#no-back").onclick = () => {
  const [front, back] = both();
  if (!hasTouchUps(back) || confirm(REMOVING)) replace({ ...having([front, null]), ...FORGOTTEN, drop_back: true });
};

/** `previews` has one for each side, or none yet. */
export function draw(previews) {
  const [, back] = both();
  $("#both").hidden = !back;
  $("#no-back").hidden = !back;
  $("#other-file").parentElement.hidden = isBehind();
  say($("#other-file-label"), back?.is_saved_back ? "Start a new wall from a picture" : state.made ? "Use a picture instead" : "Another picture");
  $("[name=sides]").parentElement.hidden = Boolean(back);
  say($("#back-file-label"), back ? "Another picture for the back" : "Add a picture for the back");
  if (!back) return;
  [$("#front-side"), $("#back-side")].forEach((choice, index) => {
    const preview = previews[index];
    choice.ariaPressed = isBehind() === (index === 1);
    if (preview) paint(choice.firstChild, withGaps(preview.stickers, preview.gaps), preview.palette, { scale: Math.ceil(70 / preview.columns) });
  });
}
