// Stickers painted by hand. They belong to the picture, not to the wall, so they follow it to any size, crop or turn.
//
// sheet   { frame, strokes }: what was painted while the wall had one frame
// frame   { rotate, crop, covers, format }: where the picture lay on that wall, as a preview says
// stroke  [letter, x, y, x, y, ...], in stickers from the top left
import { clamp, range, same } from "../shared/dom.js";
import { NAMES } from "../shared/stickers.js";
import { turnedPoint } from "./boxes.js";

export const FRAME_FORMAT = 2;

export function frameOf({ crop, covers }, rotate) {
  return { rotate, crop: crop.map((fraction) => Number(fraction.toFixed(5))), covers, format: FRAME_FORMAT };
}

/** Sheets come from links too. */
export function verify(sheets) {
  const areNumbers = (list) => list.every(Number.isFinite);
  const isBox = (box) => box.length === 4 && areNumbers(box);
  const isFrame = ({ rotate, crop, covers }) => [0, 90, 180, 270].includes(rotate) && isBox(crop) && isBox(covers);
  const isStroke = ([letter, ...numbers]) => letter in NAMES && areNumbers(numbers);
  if (!sheets.every(({ frame, strokes }) => isFrame(frame) && strokes.every(isStroke))) throw new Error("these are no touch-ups");
}

export function withStroke(sheets, frame, stroke) {
  const last = sheets.at(-1);
  if (!same(last?.frame, frame)) return [...sheets, { frame, strokes: [stroke] }];
  return sheets.with(-1, { frame, strokes: [...last.strokes, stroke] });
}

export function withoutLastStroke(sheets) {
  const { frame, strokes } = sheets.at(-1);
  return strokes.length > 1 ? sheets.with(-1, { frame, strokes: strokes.slice(0, -1) }) : sheets.slice(0, -1);
}

/** The stickers on a straight line between two, without the first. */
export function line([x, y], [u, v]) {
  const steps = Math.max(Math.abs(u - x), Math.abs(v - y));
  return range(steps).map((step) => (step + 1) / steps).map((along) => [x + (u - x) * along, y + (v - y) * along].map(Math.round));
}

/** The point that is to one box what this point is to another. */
const rescaled = (point, from, to) => point.map((at, axis) => to[axis] + (to[axis + 2] * (at - from[axis])) / from[axis + 2]);
const toPicture = (point, { crop, covers }) => rescaled(point, covers, crop);
const toWall = (point, { crop, covers }) => rescaled(point, crop, covers);

/** Where a sticker of one frame is in another: those whose middles it covers, or else the one under its own. */
function carried([x, y], from, to, size) {
  const corners = [[x, y], [x + 1, y + 1]].map((corner) => toWall(turnedPoint(toPicture(corner, from), to.rotate - from.rotate), to));
  const [columns, rows] = [0, 1].map((axis) => {
    const [low, high] = corners.map((corner) => corner[axis]).sort((a, b) => a - b);
    const coversNone = Math.round(low) === Math.round(high);
    const middle = Math.floor((low + high) / 2);
    const [first, end] = (coversNone ? [middle, middle + 1] : [low, high]).map((at) => clamp(Math.round(at), 0, size[axis]));
    return range(end - first).map((step) => first + step);
  });
  return rows.flatMap((row) => columns.map((column) => [column, row]));
}

/**
 * The touch-ups on a wall of this frame and size. Each of `edits` is [column, row, letter] from 1 at the bottom left,
 * as a request has them. `outside` counts the painted stickers that this wall has no place for.
 */
export function laidOn(sheets, frame, width, height) {
  const [edits, outside] = [new Map(), new Set()];
  sheets.forEach((sheet, number) => {
    for (const [letter, ...numbers] of sheet.strokes) {
      for (const place of range(numbers.length / 2).map((index) => numbers.slice(2 * index, 2 * index + 2))) {
        const places = carried(place, sheet.frame, frame, [width, height]);
        for (const [x, y] of places) edits.set(`${x},${y}`, [x + 1, height - y, letter]);
        if (!places.length) outside.add(`${number},${place}`);
      }
    }
  });
  return { edits: [...edits.values()], outside: outside.size };
}

/** A job's edits as one sheet. It does not say which were one stroke, so Undo takes them one by one. */
export const fromEdits = (edits, frame, height) => [{ frame, strokes: edits.map(([column, row, letter]) => [letter, column - 1, height - row]) }];
