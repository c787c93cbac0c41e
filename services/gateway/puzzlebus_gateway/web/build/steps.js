// One cube, a step at a time: its grip, each of its turns, and a last look before it is placed.
import { stagesOf, turnsOf } from "../shared/cube-model.js";
import { $, el, fill, say, svg } from "../shared/dom.js";
import { builderOf } from "../shared/kept.js";
import { redraw } from "../shared/page.js";
import { grip, gripByCentres, namedFace } from "../shared/stickers.js";
import { cubePicture, turnInWords, turnPicture } from "../shared/turns.js";
import { counted, figure } from "../shared/words.js";
import { nextCube, note, place, previousCube, share, site, takeUp } from "./place.js";

/** Two taps that come within so many milliseconds do not place two cubes. */
const DOUBLE_TAP = 400;
let steppedAt = -Infinity;

/** The cube as the builder is to make it now. */
export const plan = () => place.cure ?? site.wall.cubes[place.index];
/** A cube with no turns has one step. */
const lastStep = () => (plan().moves ? turnsOf(plan().moves).length + 1 : 0);

function stepTo(step) {
  note({ step });
  redraw();
}

export function next() {
  const isPlaced = site.placed.has(place.index);
  const isTooSoon = performance.now() - steppedAt < DOUBLE_TAP;
  if (place.step >= lastStep() && !isPlaced && isTooSoon) return;
  steppedAt = performance.now();
  if (place.step < lastStep() && !isPlaced) return stepTo(place.step + 1);
  if (!isPlaced) site.place(place.index, true);
  takeUp(nextCube());
  redraw();
}

export function back() {
  if (place.index !== null && place.step > 0) return stepTo(place.step - 1);
  if (previousCube() !== null) takeUp(previousCube());
  redraw();
}

const captioned = (picture, caption) => el("figure", {}, picture, el("figcaption", {}, caption));

function pictures(cube, step) {
  const { palette, scheme, sides } = site.wall;
  const [stages, turn] = [stagesOf(cube, scheme), turnsOf(cube.moves)[step - 1]];
  const front = namedFace(cube.front, "Front", palette);
  if (step === 0) {
    front.className = "aside";
    front.lastChild.textContent = cube.moves ? "You will make" : "Front";
    return [captioned(cubePicture(stages[0], palette), "Hold it like this"), front];
  }
  if (turn) return [captioned(cubePicture(stages[step - 1], palette, turn), "Turn"), captioned(cubePicture(stages[step], palette), "Then it looks like this")];
  return [front, sides === 2 && namedFace(cube.back, "Back", palette)].filter(Boolean);
}

function instruction(cube, step) {
  const turn = turnsOf(cube.moves)[step - 1];
  if (turn) return [turnInWords(turn), turn[1] === "2" ? " That is two quarter turns." : " Follow the arrow."];
  const { row, column } = site.wall.cubes[place.index];
  const putting = `in row ${row} from the bottom, column ${column} from the left.`;
  if (step > 0) return [`Does it look like this? Put it, just as you hold it, ${putting}`];
  const holding = cube.start ? gripByCentres(cube.hold, place.cure ? "your cube" : "the old wall's cube from this place") : grip(cube.hold.front, cube.hold.up, "a solved cube");
  return [...holding, cube.moves ? "Keep that grip." : `It needs no turns. Put it ${putting}`];
}

function strip(cube) {
  const { palette, scheme } = site.wall;
  const item = (step, label, ...content) => el("li", {}, el("button", { type: "button", onclick: () => stepTo(step), "aria-label": label }, ...content));
  const turns = turnsOf(cube.moves).map((turn, number) => item(number + 1, `Turn ${number + 1}: ${turn}`, turnPicture(turn), turn));
  if (!turns.length) return [];
  return [item(0, "The grip", cubePicture(stagesOf(cube, scheme)[0], palette), "Hold"), ...turns, item(turns.length + 1, "The last look", namedFace(cube.front, "Place", palette))];
}

function whereabouts({ row, column }) {
  const { columns, rows } = site.wall;
  const radius = Math.max(0.5, Math.max(columns, rows) / 14);
  return [svg("svg", { viewBox: `${-radius} ${-radius} ${columns + 2 * radius} ${rows + 2 * radius}`, role: "img", "aria-label": "Its place on the wall" },
    svg("rect", { width: columns, height: rows, fill: "#8885" }),
    svg("circle", { cx: column - 0.5, cy: rows - row + 0.5, r: radius, fill: "#ff00c8" }))];
}

function remark(cube, placed) {
  if (placed.has(place.index)) return "This cube is placed.";
  if (builderOf(cube) !== place.builder) return `This cube is builder ${builderOf(cube)}'s. “My cubes” has your own.`;
  const isInMidAir = cube.row > 1 && !placed.has(site.indexOf(cube.row - 1, cube.column));
  if (isInMidAir && place.step >= lastStep()) return "If the cube beneath is not there yet, stand yours in front of its column, just as you hold it.";
  return place.cure && (place.cure.moves ? "These turns put your cube right." : "Your cube is right.");
}

function count(placed) {
  const own = share();
  const left = own.filter((index) => !placed.has(index)).length;
  const unsent = site.unsent > 0 && ` · ${figure(site.unsent)} to send`;
  return [site.builders > 1 && `Builder ${place.builder} · `, `${counted(left, "cube")} to go`, unsent].filter(Boolean).join("");
}

export function draw() {
  const [{ placed, wall }, { index, step, cure }] = [site, place];
  const [cube, planned, isPlaced] = [wall.cubes[index], plan(), placed.has(index)];
  say($("#place"), `Row ${cube.row}, column ${cube.column}`);
  say($("#count"), count(placed));
  say($("#note"), remark(cube, placed));
  fill($("#whereabouts"), [index], () => whereabouts(cube));
  fill($("#pictures"), [index, cure, step], () => pictures(planned, step));
  fill($("#instruction"), [index, cure, step], () => instruction(planned, step));
  fill($("#strip"), [index, cure], () => strip(planned));
  [...$("#strip").children].forEach((item, number) => {
    const becomesCurrent = number === step && !item.ariaCurrent;
    item.ariaCurrent = number === step ? "step" : null;
    if (becomesCurrent) $("#strip").scrollLeft = item.offsetLeft + (item.offsetWidth - $("#strip").clientWidth) / 2;
  });
  $("#wrong").hidden = isPlaced;
  $("#take-out").hidden = !isPlaced;
  $("#back").disabled = step === 0 && previousCube() === null;
  say($("#next"), step < lastStep() || isPlaced ? "Next →" : "Placed ✓");
}

$("#next").onclick = next;
$("#back").onclick = $("#last").onclick = back;
$("#take-out").onclick = () => {
  site.place(place.index, false);
  redraw();
};
