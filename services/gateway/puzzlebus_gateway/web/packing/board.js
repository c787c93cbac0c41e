// The board that is drawn. The state has its sides, and its `blocked` cells as "x,y,z".
// Unless it is `layered`, every layer is like the one on the table.
import { $, button, clamp, el, fill, range } from "../shared/dom.js";
import { state, update } from "../shared/page.js";
import { counted } from "../shared/words.js";

export const SIDES = ["width", "depth", "height"];
const MOST_CELLS = 4096;

const box = (width, depth, height, blocked = []) => ({ width, depth, height, blocked, layered: false, drawn: false });

/** A board that each set fills. It goes with the set only until the visitor has `drawn` another. */
export const USUAL = {
  ubongo3d: box(4, 3, 2, ["3,1,0", "1,2,0", "3,2,0"]),
  pentominoes: box(10, 6, 1),
  soma: box(3, 3, 3),
  bedlam: box(4, 4, 4),
  "tetris-cube": box(4, 4, 4),
  own: box(3, 3, 2),
};

const within = (side, length) => clamp(Math.round(length) || 1, 1, $(`[name=${side}]`).max);
const size = () => SIDES.map((side) => within(side, state[side]));
export const isTooLarge = () => size().reduce((product, side) => product * side) > MOST_CELLS;
const drawnLayers = () => range(state.layered ? size()[2] : 1);

/** A layer's rows, each cell as `square(isOpen, x, y)` gives it. */
function rows(z, square) {
  const [[width, depth], blocked] = [size(), new Set(state.blocked)];
  return range(depth).map((y) => range(width).map((x) => square(!blocked.has(`${x},${y},${z}`), x, y)));
}

export function text() {
  const drawing = drawnLayers().flatMap((z) => rows(z, (isOpen) => (isOpen ? "." : "#")));
  return [size().join(" "), ...drawing.map((row) => row.join(""))].join("\n");
}

export const cells = () => (text().split(".").length - 1) * (state.layered ? 1 : size()[2]);

/** The changes for a field of the board. Layers that are drawn apart for the first time begin alike. */
export function changed(name, value) {
  if (name !== "layered") return value === null ? {} : { [name]: within(name, value), drawn: true };
  const isFlat = state.blocked.every((cell) => cell.endsWith(",0"));
  const stacked = () => state.blocked.flatMap((cell) => range(size()[2]).map((z) => cell.replace(/0$/, z)));
  return { layered: value, blocked: value && isFlat ? stacked() : state.blocked };
}

function toggle(cell) {
  const blocked = state.blocked.includes(cell) ? state.blocked.filter((other) => other !== cell) : [...state.blocked, cell];
  update({ blocked, drawn: true });
}

export const layerName = (z) => (z ? `Layer ${z + 1}` : "On the table");

export const layer = (squares, caption) => el("figure", {},
  el("div", { className: "layer", style: { "--width": squares[0].length } }, ...squares.flat()),
  caption && el("figcaption", {}, caption));

function toPress(z) {
  const squares = rows(z, (_, x, y) => button("", () => toggle(`${x},${y},${z}`), {
    value: `${x},${y},${z}`,
    "aria-label": `Row ${y + 1}, column ${x + 1}${state.layered ? `, layer ${z + 1}` : ""}`,
  }));
  return layer(squares, state.layered && layerName(z));
}

export function draw() {
  const refusal = () => el("p", { className: "fault" }, `A board may have ${counted(MOST_CELLS, "cell")}. Make a side shorter.`);
  fill($("#board"), [...size(), state.layered], () => (isTooLarge() ? [refusal()] : drawnLayers().map(toPress)));
  const blocked = new Set(state.blocked);
  for (const square of $("#board").querySelectorAll("button")) square.ariaPressed = !blocked.has(square.value);
}
