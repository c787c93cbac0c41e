// The box of pieces, and those that are `picked` from it: a name for each copy, or null for the set's usual ones.
import { $, button, el, fill, range, say } from "../shared/dom.js";
import { state, update } from "../shared/page.js";
import { explained } from "../shared/problems.js";
import { Reply } from "../shared/reply.js";
import { picture } from "./voxels.js";

const UBONGO_EXAMPLE = ["Y1", "B4", "R1", "G2"];
const listing = new Reply("shapes");

/** The whole box, as a request names it. */
export const box = () => (state.set === "own" ? `${state.pieces}\n` : state.set);

/** Undefined until the server has read the box. */
export const shapes = () => listing.to({ pieces: box() }).value?.shapes;

export function picked() {
  if (state.picked) return state.picked;
  return state.set === "ubongo3d" ? UBONGO_EXAMPLE : (shapes() ?? []).flatMap(({ name, count }) => Array(count).fill(name));
}

const copiesOf = (shape) => picked().filter((name) => name === shape.name).length;

export const cubes = () => shapes().reduce((sum, shape) => sum + copiesOf(shape) * shape.cells.length, 0);

function drawing(shape) {
  const [width, depth, height] = [0, 1, 2].map((axis) => 1 + Math.max(...shape.cells.map((cell) => cell[axis])));
  const filled = new Set(shape.cells.map(String));
  const row = (y, z) => range(width).map((x) => (filled.has(`${x},${y},${z}`) ? "." : "#")).join("");
  const rows = range(height).flatMap((z) => range(depth).map((y) => row(y, z)));
  return [`${shape.name} x${copiesOf(shape)} ${shape.colour}`, `${width} ${depth} ${height}`, ...rows].join("\n");
}

/** The picked pieces, as a request names them. Only a built-in set's can be listed by name. */
export function chosen() {
  if (state.set === "own") return shapes().filter(copiesOf).map(drawing).join("\n");
  return `${state.set}: ${picked().join(" ")}`;
}

function pick(shape) {
  update({ picked: copiesOf(shape) < shape.count ? [...picked(), shape.name] : picked().filter((name) => name !== shape.name), step: 0 });
}

function toPress(shape) {
  const element = button("", () => pick(shape));
  element.append(picture(shape.cells.map((cell) => ({ cell, piece: shape.name, colour: shape.colour }))), el("span"));
  return element;
}

export function draw() {
  const { problem, value } = listing.to({ pieces: box() });
  $("#own").hidden = state.set !== "own";
  say($("#fault"), problem && explained(problem));
  fill($("#box"), [shapes()], () => (shapes() ?? []).map(toPress));
  shapes()?.forEach((shape, index) => {
    const [element, copies] = [$("#box").children[index], copiesOf(shape)];
    element.ariaPressed = copies > 0;
    say(element.lastChild, shape.name + (copies > 1 ? ` ×${copies}` : ""));
  });
}
