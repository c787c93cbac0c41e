// A turn as a picture: the cube as it is held, with the layer shaded, and an arrow for where it goes.
import { el, range, svg } from "./dom.js";

export const FACES = { U: "top", R: "right", F: "front", D: "bottom", L: "left", B: "back" };

// A point is [right, down, back], each from 0 to 3.
const flat = ([x, y, z]) => [10 * x + 4 * z, 10 * y - 4 * z];
const SEEN_FACES = [(a, b) => [a, b, 0], (a, b) => [a, 0, b], (a, b) => [3, a, b]];
const LAYERS = { L: [0, 0], R: [0, 2], U: [1, 0], D: [1, 2], F: [2, 0], B: [2, 2] }; // [axis, place along it]

const arc = range(10).map((k) => Math.PI * (0.75 + k / 6)).map((angle) => [1.5 + Math.cos(angle), 1.5 + Math.sin(angle), 0]);
/** Where a clockwise turn takes the stickers that can be seen. */
const PATHS = {
  R: [[2.5, 2.8, 0], [2.5, 0.2, 0]],
  L: [[0.5, 0.2, 0], [0.5, 2.8, 0]],
  U: [[2.8, 0.5, 0], [0.2, 0.5, 0]],
  D: [[0.2, 2.5, 0], [2.8, 2.5, 0]],
  F: arc,
  B: [[3.5, 2.4, 3], [3.5, -0.5, 3], [0.3, -0.5, 3]], // Round the outside, for it would hide its layer.
};

function stickers(face) {
  const [axis, layer] = LAYERS[face];
  return SEEN_FACES.flatMap((point) => range(9).map((index) => {
    const [a, b] = [index % 3, Math.floor(index / 3)];
    const isTurning = Math.min(2, point(a, b)[axis]) === layer;
    const points = [point(a, b), point(a + 1, b), point(a + 1, b + 1), point(a, b + 1)].map(flat);
    return svg("polygon", { points, fill: isTurning ? "#9cc0ff" : "#fff", stroke: "#777", "stroke-width": 0.5 });
  }));
}

/** A half turn has two heads. */
function arrow(face, amount) {
  const path = (amount === "'" ? PATHS[face].toReversed() : PATHS[face]).map(flat);
  const [[x, y], [u, v]] = path.slice(-2);
  const transform = `translate(${u} ${v}) rotate(${(Math.atan2(v - y, u - x) * 180) / Math.PI})`;
  const heads = (amount === "2" ? [0, -6.5] : [0]).map((tip) =>
    svg("polygon", { points: [tip + 2.5, 0, tip - 5.5, -4.5, tip - 5.5, 4.5], transform, fill: "#111" }));
  return [svg("polyline", { points: path, fill: "none", stroke: "#111", "stroke-width": 2.2 }), ...heads];
}

export function turnInWords([face, amount]) {
  const how = { 2: "half a turn", "'": "a quarter turn anticlockwise" }[amount] ?? "a quarter turn clockwise";
  return `Turn the ${FACES[face]} face ${how}${amount === "2" ? "" : ", as if you were looking at it"}.`;
}

export const turnsOf = (moves) => moves.split(" ").filter(Boolean);

/** An item of a list with the class `moves`. */
export function turnItem(turn) {
  const [face, amount] = turn;
  const picture = svg("svg", { viewBox: "-3 -23 56 56", "aria-hidden": true }, ...stickers(face), ...arrow(face, amount));
  return el("li", { title: turnInWords(turn) }, picture, turn);
}
