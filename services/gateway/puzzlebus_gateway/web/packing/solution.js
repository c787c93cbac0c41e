// A solution, in 3D and by layers, revealed a piece at a time from the table up.
import { $, ARROWS, clamp, el, fill, say } from "../shared/dom.js";
import { state, update } from "../shared/page.js";
import { Player } from "../shared/player.js";
import { channelsOf, inkOn } from "../shared/stickers.js";
import { layer, layerName } from "./board.js";
import { picture } from "./voxels.js";

const BESIDE = [[0, -1], [1, 0], [0, 1], [-1, 0]]; // In the order of a CSS border.
const player = new Player($("#player"), "Piece");

function turn(across, down) {
  update({ view: { yaw: state.view.yaw - across, pitch: clamp(state.view.pitch + down, -1.57, 1.57) } });
}

let grabbed = null;
$("#model").onpointerdown = (event) => {
  $("#model").setPointerCapture(event.pointerId);
  grabbed = event;
};
$("#model").onpointermove = (event) => {
  if (!$("#model").hasPointerCapture(event.pointerId)) return;
  turn((event.clientX - grabbed.clientX) / 100, (event.clientY - grabbed.clientY) / 100);
  grabbed = event;
};
$("#model").onkeydown = (event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  turn(...ARROWS[event.key].map((step) => step / 6));
};

/** Copies of a piece are told apart by a number and by their shade. */
function cubesOf({ layers, copies, shapes }) {
  const colours = Object.fromEntries(shapes.map(({ name, colour }) => [name, colour]));
  const all = layers.flatMap((rows, z) => rows.flatMap((row, y) => row.map((name, x) => ({ cell: [x, y, z], name, copy: copies?.[z][y][x] }))));
  const filled = all.filter(({ name }) => name);
  const byName = Map.groupBy(filled, ({ name }) => name);
  const numbers = new Map([...byName].map(([name, cubes]) => [name, [...new Set(cubes.map(({ copy }) => copy))]]));
  return filled.map(({ cell, name, copy }) => {
    const nth = numbers.get(name).indexOf(copy);
    const label = numbers.get(name).length > 1 ? `${name} ${nth + 1}` : name;
    return { cell, piece: `${name} ${nth}`, label, colour: shaded(colours[name], nth) };
  });
}

function shaded(colour, nth) {
  const [towards, share] = [[0, 0], [255, 0.45], [0, 0.35]][nth % 3];
  const channels = channelsOf(colour).map((channel) => Math.round(channel * (1 - share) + towards * share));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

function flat(layers, cubes) {
  const at = new Map(cubes.map((cube) => [String(cube.cell), cube]));
  const square = (x, y, z) => {
    const cube = at.get(`${x},${y},${z}`);
    if (!cube?.piece) return el("span", { className: cube ? "open" : "" });
    const edges = BESIDE.map(([dx, dy]) => (at.get(`${x + dx},${y + dy},${z}`)?.piece === cube.piece ? "0" : "1.5px"));
    const letters = cube.label.split(" ")[0].length;
    return el("span", { style: { background: cube.colour, color: inkOn(cube.colour), "border-width": edges.join(" "), "--letters": letters } }, cube.label);
  };
  return layers.map((rows, z) => layer(rows.map((row, y) => row.map((_, x) => square(x, y, z))), layerName(z)));
}

const piecesOf = (cubes) => [...new Set(cubes.map(({ piece }) => piece))];

export const length = (solution) => (solution ? piecesOf(cubesOf(solution)).length : 0);

/** `solution` has `layers`, `copies`, `shapes` and perhaps `gaps`, or is null. */
export function draw(solution) {
  const all = solution ? cubesOf(solution) : [];
  const pieces = piecesOf(all);
  const step = player.show(solution?.layers, pieces.length);
  $("#solution").hidden = !solution;
  if (!solution) return;
  const placed = new Set(pieces.slice(0, step));
  const empty = (cell) => ({ cell, piece: null });
  const cubes = [...all.map((cube) => (placed.has(cube.piece) ? cube : empty(cube.cell))), ...(solution.gaps ?? []).map(empty)];
  const lifted = (cube) => ({ ...cube, cell: cube.cell.with(2, cube.cell[2] * 2.5) });
  const latest = all.find(({ piece }) => piece === pieces[step - 1]);
  const advice = step === pieces.length ? "Press Play to see it built, piece by piece." : "Press Next for a hint, or Play for the whole solution.";
  say($("#latest"), latest ? `The latest piece is ${latest.label}. ${advice}` : advice);
  $("#lift").hidden = solution.layers.length === 1;
  fill($("#layers"), [solution.layers, step], () => flat(solution.layers, cubes));
  fill($("#model"), [solution.layers, step, state.view, state.apart], () => [picture(state.apart ? cubes.map(lifted) : cubes, state.view)]);
}
