// @ts-check
// The subject on the picture: its outline, and the taps that add to it or take from it.
import { $, clamp, el, fill, say } from "../shared/dom.js";
import { state as pageState, update } from "../shared/page.js";
import { turnedPoint } from "./boxes.js";

/** @typedef {[number, number]} Point X and Y, in fractions of the picture. */
/** @typedef {{ focus: Point[], outline?: Point[][] }} Preview */

const RING = 14; // The radius of a mark, in pixels.
const USUAL_HELP = "Drag the box, or its corner. Tap a ringed face to have only that one, or anything else to add it.";
const CHOOSING_HELP = "Tap outside the outline to add something, or inside it to take something away. Tap a mark to undo it.";

const state = /** @type {{ focus: Point[], ignore: Point[], choosing_subject: boolean }} */ (pageState);
const area = $("#cropper");
const outline = $("#outline path");

/** @type {(point: number[]) => number[]} */
const rounded = (point) => point.map((fraction) => Number(clamp(fraction, 0, 1).toFixed(3)));

/** @param {Point} point */
export function tap([x, y]) {
  /** @type {(marks: Point[]) => Point[]} */
  const farOff = (marks) => marks.filter(([a, b]) => Math.hypot((a - x) * area.clientWidth, (b - y) * area.clientHeight) > RING);
  const left = { focus: farOff(state.focus), ignore: farOff(state.ignore) };
  if (left.focus.length < state.focus.length || left.ignore.length < state.ignore.length) {
    update(left);
    return;
  }
  const list = state.choosing_subject && outline.isPointInFill(new DOMPoint(x, y)) ? "ignore" : "focus";
  update({ [list]: [...state[list], rounded([x, y])] });
}

/** The changes that keep the marks in their places when the picture turns a quarter clockwise. */
export function turned() {
  /** @type {(marks: Point[]) => number[][]} */
  const turn = (marks) => marks.map((point) => rounded(/** @type {Point} */ (turnedPoint(point, 90))));
  return { focus: turn(state.focus), ignore: turn(state.ignore) };
}

/** @type {(points: Point[], className: string) => HTMLElement[]} */
const marks = (points, className) => points.map(([x, y]) => el("span", /** @type {object} */ ({ className, style: { left: `${100 * x}%`, top: `${100 * y}%` } })));

/**
 * @param {Preview | null} preview
 * @param {boolean} isCurrent
 */
export function draw(preview, isCurrent) {
  area.classList.toggle("choosing", state.choosing_subject);
  say($("#tapping"), state.choosing_subject ? CHOOSING_HELP : USUAL_HELP);
  outline.setAttribute("d", (preview?.outline ?? []).map((loop) => `M${loop.join(" ")}Z`).join(""));
  $("#outline").ariaBusy = !isCurrent;
  const faces = state.focus.length || state.choosing_subject ? [] : preview?.focus ?? [];
  fill($("#marks"), [faces, state.focus, state.ignore], () => [...marks(faces, ""), ...marks(state.focus, "added"), ...marks(state.ignore, "ignored")]);
}
