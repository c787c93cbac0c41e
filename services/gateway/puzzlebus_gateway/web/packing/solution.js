// A solution, in 3D and by layers, revealed a piece at a time from the table up.
import { $, ARROWS, clamp, el } from "../shared/dom.js";
import { player } from "../shared/player.js";
import { inkOn } from "../shared/stickers.js";
import { picture } from "./voxels.js";

const view = { yaw: 0.43, pitch: 0.6 };
let [cubes, halt] = [[], () => {}];

function turn(across, down) {
  [view.yaw, view.pitch] = [view.yaw - across, clamp(view.pitch + down, -1.57, 1.57)];
  $("#model").replaceChildren(picture(cubes, view));
}

$("#model").onpointermove = (event) => event.buttons && turn(event.movementX / 100, event.movementY / 100);
$("#model").onkeydown = (event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  turn(...ARROWS[event.key].map((step) => step / 6));
};

function layer(rows, z) {
  const squares = rows.flatMap((row, y) => row.map((name, x) => {
    const colour = cubes.find(({ cell }) => String(cell) === String([x, y, z]))?.colour;
    if (colour) return el("span", { style: { background: colour, color: inkOn(colour) } }, name);
    return el("span", { className: name ? "open" : "" });
  }));
  const grid = el("div", { className: "layer" }, ...squares);
  grid.style.setProperty("--width", rows[0].length);
  return el("figure", {}, grid, el("figcaption", {}, z ? `Layer ${z + 1}` : "On the table"));
}

export function present(layers, copies, shapes) {
  const colours = Object.fromEntries(shapes.map(({ name, colour }) => [name, colour]));
  const all = layers.flatMap((rows, z) => rows.flatMap((row, y) => row.flatMap((name, x) =>
    (name ? [{ cell: [x, y, z], name, piece: `${name} ${copies?.[z][y][x]}`, colour: colours[name] }] : []))));
  const pieces = [...new Set(all.map(({ piece }) => piece))];
  halt();
  halt = player($("#player"), pieces.length, (shown) => {
    cubes = all.map((cube) => (pieces.indexOf(cube.piece) < shown ? cube : { cell: cube.cell, piece: null }));
    const latest = all.find(({ piece }) => piece === pieces[shown - 1]);
    $("#latest").textContent = latest ? `The latest piece is ${latest.name}.` : "Press Next for a hint, or Play for the whole solution.";
    $("#layers").replaceChildren(...layers.map(layer));
    turn(0, 0);
  }, { noun: "Piece" });
  $("#answer").hidden = false;
}
