// The cube as it is held, in a picture. For a turn, its layer stands out, and an arrow shows where it goes.
import { el, range, svg } from "./dom.js";
import { _ } from "./language.js";
import { symbolOf } from "./symbols.js";

export const FACES = { U: "top", R: "right", F: "front", D: "bottom", L: "left", B: "back" };

// A point is [right, down, back], each from 0 to 3.
const flat = ([x, y, z]) => [10 * x + 4 * z, 10 * y - 4 * z];
const SEEN_FACES = [(a, b) => [a, b, 0], (a, b) => [a, 0, b], (a, b) => [3, a, b]];
/** For each of those faces, the facelet at the same two numbers. */
const FACELETS = [(a, b) => 18 + 3 * b + a, (a, b) => 6 - 3 * b + a, (a, b) => 9 + 3 * a + b];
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

/** `look(facelet, isTurning)` gives a sticker's attributes. */
function stickers(face, look) {
  const [axis, layer] = LAYERS[face] ?? [];
  return SEEN_FACES.flatMap((point, side) => range(9).map((index) => {
    const [a, b] = [index % 3, Math.floor(index / 3)];
    const isTurning = !face || Math.min(2, point(a, b)[axis]) === layer;
    const points = [point(a, b), point(a + 1, b), point(a + 1, b + 1), point(a, b + 1)].map(flat);
    return svg("polygon", { points, "stroke-width": 0.5, "stroke-linejoin": "round", ...look(FACELETS[side](a, b), isTurning) });
  }));
}

/** A half turn has two heads. */
function arrow(face, amount, ink = "#111", halo = 0) {
  const path = (amount === "'" ? [...PATHS[face]].reverse() : PATHS[face]).map(flat);
  const [[x, y], [u, v]] = path.slice(-2);
  const transform = `translate(${u} ${v}) rotate(${(Math.atan2(v - y, u - x) * 180) / Math.PI})`;
  const heads = (amount === "2" ? [0, -6.5] : [0]).map((tip) =>
    svg("polygon", { points: [tip + 2.5, 0, tip - 5.5, -4.5, tip - 5.5, 4.5], transform, fill: ink, stroke: ink, "stroke-width": halo }));
  return [svg("polyline", { points: path, fill: "none", stroke: ink, "stroke-width": 2.2 + halo }), ...heads];
}

export function turnInWords([name, amount]) {
  const face = { U: _("top face"), R: _("right face"), F: _("front face"), D: _("bottom face"), L: _("left face"), B: _("back face") }[name];
  if (amount === "2") return _("Turn the {face} half a turn.", { face });
  if (amount === "'") return _("Turn the {face} a quarter turn anticlockwise, as if you were looking at it.", { face });
  return _("Turn the {face} a quarter turn clockwise, as if you were looking at it.", { face });
}

/** The page's style shows them only to someone who has asked for symbols. */
function symbols(letters) {
  return SEEN_FACES.flatMap((point, side) => range(9).flatMap((index) => {
    const [a, b] = [index % 3, Math.floor(index / 3)];
    const [letter, [x, y]] = [letters[FACELETS[side](a, b)], flat(point(a + 0.5, b + 0.5))];
    const size = side ? 3.6 : 7;
    const look = { x, y: y + 0.35 * size, "font-size": size, "text-anchor": "middle", class: "symbol", fill: "RB".includes(letter) ? "#fff" : "#000" };
    return letter ? [svg("text", look, symbolOf(letter))] : [];
  }));
}

/** The back's arrow needs room round the cube. */
const picture = (isRoomy, ...shapes) => svg("svg", { viewBox: isRoomy ? "-3 -23 56 56" : "-1.5 -13.5 45 45", "aria-hidden": true }, ...shapes);

/** Lilac is no sticker's colour. */
export const turnPicture = ([face, amount]) =>
  picture(true, ...stickers(face, (_, isTurning) => ({ fill: isTurning ? "#c7b8f2" : "#fff", stroke: "#777" })), ...arrow(face, amount));

/** `letters` has the 54 stickers, and any that it lacks are grey. */
export function cubePicture(letters, palette, [face, amount] = "") {
  const look = (facelet, isTurning) => ({ fill: palette[letters[facelet]] ?? "#9aa0a8", stroke: "#181818", opacity: isTurning ? 1 : 0.3 });
  return picture(face === "B", ...stickers(face, look), ...symbols(letters), ...(face ? [...arrow(face, amount, "#fff", 1.4), ...arrow(face, amount)] : []));
}

/** An item of a list with the class `moves`. */
export const turnItem = (turn) => el("li", { title: turnInWords(turn) }, turnPicture(turn), turn);
