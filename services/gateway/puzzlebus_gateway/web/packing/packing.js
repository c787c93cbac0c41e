import { FILES } from "/facts.js";
import * as api from "../shared/api.js";
import { $, clamp, counted, el, guarded } from "../shared/dom.js";
import { solve } from "../shared/solving.js";
import { present } from "./solution.js";
import { picture } from "./voxels.js";

const SIDES = ["#width", "#depth", "#height"];
const BOXES = { ubongo3d: [4, 3, 2], pentominoes: [10, 6, 1], soma: [3, 3, 3], bedlam: [4, 4, 4], "tetris-cube": [4, 4, 4] };
let [shapes, picked, blocked, seed] = [[], [], new Set(), 0];

const size = () => SIDES.map((id) => clamp($(id).valueAsNumber || 1, 1, $(id).max));
const grid = (square) => Array.from({ length: size()[1] }, (_, y) => Array.from({ length: size()[0] }, (_, x) => square(`${x},${y}`, x, y)));
const board = () => [size().join(" "), ...grid((key) => (blocked.has(key) ? "#" : ".")).map((row) => row.join(""))].join("\n");
const copiesOf = (shape) => picked.filter((name) => name === shape.name).length;

function drawFootprint() {
  $("#footprint").style.setProperty("--width", size()[0]);
  $("#footprint").replaceChildren(...grid((key, x, y) => {
    const toggle = () => blocked.delete(key) || blocked.add(key);
    return el("button", { type: "button", value: key, "aria-label": `Row ${y + 1}, column ${x + 1}`, onclick: () => refresh(toggle()) });
  }).flat());
  refresh();
}

function refresh() {
  for (const square of $("#footprint").children) square.ariaPressed = !blocked.has(square.value);
  shapes.forEach((shape, index) => {
    const button = $("#box").children[index];
    button.ariaPressed = copiesOf(shape) > 0;
    button.lastChild.textContent = shape.name + (copiesOf(shape) > 1 ? ` ×${copiesOf(shape)}` : "");
  });
  const cubes = shapes.reduce((sum, shape) => sum + copiesOf(shape) * shape.cells.length, 0);
  const cells = grid((key) => key).flat().filter((key) => !blocked.has(key)).length * size()[2];
  $("#volumes").textContent = `The pieces have ${counted(cubes, "cube")}, and the board has ${counted(cells, "cell")}.`;
}

function pick(shape) {
  picked = copiesOf(shape) < shape.count ? [...picked, shape.name] : picked.filter((name) => name !== shape.name);
  refresh();
}

async function chooseSet() {
  const ubongo = $("#set").value === "ubongo3d";
  ({ shapes } = await api.call("shapes", { pieces: $("#set").value }));
  picked = ubongo ? ["Y1", "B4", "R1", "G2"] : shapes.map(({ name }) => name);
  blocked = new Set(ubongo ? ["3,1", "1,2", "3,2"] : []);
  SIDES.forEach((id, axis) => ($(id).value = BOXES[$("#set").value][axis]));
  $("#box").replaceChildren(...shapes.map((shape) => el("button", { type: "button", onclick: () => pick(shape) },
    picture(shape.cells.map((cell) => ({ cell, piece: shape.name, colour: shape.colour }))), el("span"))));
  drawFootprint();
}

async function pack(count) {
  if (!picked.length) throw new Error("pick the pieces first, or press Invent");
  const { result } = await solve({ kind: "pack", input: board(), pieces: `${$("#set").value}: ${picked.join(" ")}`, count });
  if (!count) return present(result.solutions[0], result.copies?.[0], result.shapes);
  $("#count").textContent = `${result.complete ? "" : "At least "}${counted(result.count, "solution")}.`;
  $("#count").hidden = false;
}

async function invent() {
  const { id, result } = await solve({
    kind: "pack-generate", input: board(), pieces: $("#set").value, seed: seed++,
    difficulty: $("#difficulty").value || null, "piece-count": $("#piece-count").valueAsNumber || null,
    unique: $("#unique").checked, repeats: $("#repeats").checked, "cube-mm": $("#cube-mm").valueAsNumber,
  });
  $("#puzzles").replaceChildren(...result.puzzles.map((puzzle) => {
    const onclick = () => {
      picked = [...puzzle.pieces];
      refresh();
      present(puzzle.solution, puzzle.copies, result.shapes);
    };
    const facts = puzzle.count ? `: ${counted(puzzle.count, "solution")}, difficulty ${puzzle.difficulty}` : "";
    return el("button", { type: "button", onclick }, el("strong", {}, puzzle.pieces.join(" ")), facts);
  }));
  $("#cards").href = api.fileUrl(id, FILES["pack-generate"][0]);
  $("#invented").hidden = false;
}

for (const id of SIDES) $(id).oninput = drawFootprint;
$("#set").onchange = guarded(chooseSet);
$("#clear").onclick = () => refresh((picked = []));
$("#form").onsubmit = guarded(async ({ submitter }) => {
  for (const id of ["#count", "#invented", "#answer"]) $(id).hidden = true;
  $("#status").parentElement.scrollIntoView({ block: "nearest" });
  await (submitter.value === "invent" ? invent() : pack(submitter.value === "count"));
});
guarded(chooseSet)();
