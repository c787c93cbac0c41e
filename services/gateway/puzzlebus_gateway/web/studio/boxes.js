// In fractions of the picture, from its top left: a point is [x, y], and a box is [left, top, width, height].
import { clamp } from "../shared/dom.js";

export const WHOLE = [0, 0, 1, 1];
const SMALLEST = 0.02;

export const middle = ([left, top, width, height]) => [left + width / 2, top + height / 2];

/** A box of this shape about this point: slid into the picture, and shrunk if it cannot fit. */
export function around([x, y], [width, height]) {
  const shrink = Math.max(1, width, height);
  const size = [width, height].map((side) => Math.max(SMALLEST, side / shrink));
  const corner = [x, y].map((centre, axis) => clamp(centre - size[axis] / 2, 0, 1 - size[axis]));
  return [...corner, ...size].map((fraction) => Number(fraction.toFixed(4)));
}

export const moved = (box, dx, dy) => around(middle([box[0] + dx, box[1] + dy, box[2], box[3]]), box.slice(2));

/** With its top left corner still. */
export function stretched([left, top, width, height], dx, dy, keepsShape) {
  const wanted = [clamp(width + dx, SMALLEST, 1 - left), clamp(height + dy, SMALLEST, 1 - top)];
  const scale = Math.min(1 + (dx + dy) / (width + height), (1 - left) / width, (1 - top) / height);
  const size = keepsShape ? [width, height].map((side) => side * Math.max(scale, SMALLEST / Math.min(width, height))) : wanted;
  return around(middle([left, top, ...size]), size);
}

/** Where a point is, once the picture has been turned clockwise by so many degrees. */
export function turnedPoint([x, y], degrees) {
  return { 0: [x, y], 90: [1 - y, x], 180: [1 - x, 1 - y], 270: [y, 1 - x] }[(degrees + 360) % 360];
}

export const turnedBox = (box) => around(turnedPoint(middle(box), 90), [box[3], box[2]]);
