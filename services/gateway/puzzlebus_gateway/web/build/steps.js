// One cube, a step at a time: its grip, each of its turns, and a last look before it is placed.
import { stagesOf, turnsOf } from "../shared/cube-model.js";
import { $, el, fill, say, svg } from "../shared/dom.js";
import { builderOf } from "../shared/kept.js";
import { _, ngettext, pieces } from "../shared/language.js";
import { outage } from "../shared/notices.js";
import { redraw } from "../shared/page.js";
import { inBold, namedFace } from "../shared/stickers.js";
import { cubePicture, turnInWords, turnPicture } from "../shared/turns.js";
import { isOwn, isTrying, mustWait, nextCube, note, place, placed, previousCube, setPlaced, share, site, takeUp } from "./place.js";

/** The cube as the builder is to make it now. */
export const plan = () => ({ ...site.wall.cubes[place.index], ...place.cure });
/** A cube with no turns has one step. */
const lastStep = () => (plan().moves ? turnsOf(plan().moves).length + 1 : 0);

function stepTo(step) {
  if (mustWait(place.index)) return;
  note({ step });
  redraw();
}

export function next() {
  if (mustWait(place.index)) return;
  const isPlaced = placed().has(place.index);
  if (place.step < lastStep() && !isPlaced) return stepTo(place.step + 1);
  if (!isPlaced) setPlaced(place.index, true);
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
  const front = namedFace(cube.front, _("Front"), palette);
  if (step === 0) {
    front.className = "aside";
    front.lastChild.textContent = cube.moves ? _("You will make") : _("Front");
    return [Object.assign(captioned(cubePicture(stages[0], palette), _("Hold it like this")), { className: "grip" }), front];
  }
  if (turn) return [captioned(cubePicture(stages[step - 1], palette, turn), _("Turn")), captioned(cubePicture(stages[step], palette), _("Then it looks like this"))];
  return [front, sides === 2 && namedFace(cube.back, _("Back"), palette)].filter(Boolean);
}

function holding({ hold, start }) {
  if (place.cure) return pieces("Hold your cube with the {front} centre in front and the {up} centre on top.", inBold(hold));
  if (start) return pieces("Hold the old wall's cube from this place with the {front} centre in front and the {up} centre on top.", inBold(hold));
  return pieces("Hold a solved cube with {front} in front and {up} on top.", inBold(hold));
}

function instruction(cube, step) {
  const turn = turnsOf(cube.moves)[step - 1];
  if (turn) return [turnInWords(turn), " ", turn[1] === "2" ? _("That is two quarter turns.") : _("Follow the arrow.")];
  const putting = _("Put it, just as you hold it, in row {row} from the bottom, column {column} from the left.", cube);
  if (step > 0) return [_("Does it look like this?"), " ", putting];
  return [...holding(cube), " ", cube.moves ? _("Keep that grip.") : `${_("It needs no turns.")} ${putting}`];
}

function strip(cube) {
  const { palette, scheme } = site.wall;
  const item = (step, label, ...content) => el("li", {}, el("button", { type: "button", onclick: () => stepTo(step), "aria-label": label }, ...content));
  const turns = turnsOf(cube.moves).map((turn, index) => item(index + 1, _("Turn {number}: {turn}", { number: index + 1, turn }), turnPicture(turn), turn));
  if (!turns.length) return [];
  const grip = item(0, _("Hold it like this"), cubePicture(stagesOf(cube, scheme)[0], palette), _("Hold"));
  return [grip, ...turns, item(turns.length + 1, _("The last look"), namedFace(cube.front, _("Check"), palette))];
}

function whereabouts({ row, column }) {
  const { columns, rows, cubes, gaps } = site.wall;
  const outline = gaps ? cubes.map((cube) => `M${cube.column - 1} ${rows - cube.row}h1v1h-1z`).join("") : `M0 0h${columns}v${rows}H0z`;
  const radius = Math.max(0.5, Math.max(columns, rows) / 14);
  return [svg("svg", { viewBox: `${-radius} ${-radius} ${columns + 2 * radius} ${rows + 2 * radius}`, role: "img", "aria-label": _("Its place on the wall") },
    svg("path", { d: outline, fill: "#8885" }),
    svg("circle", { cx: column - 0.5, cy: rows - row + 0.5, r: radius, fill: "#ff00c8" }))];
}

function remark(cube, done) {
  if (done.has(place.index)) return _("This cube is placed.");
  if (isTrying()) return place.step === 0 && _("You are only trying. Nothing is recorded, so place no cube.");
  if (builderOf(cube) !== place.builder) return _("This cube is builder {number}'s. Do not make another. “My cubes” has your own.", { number: builderOf(cube) });
  if (mustWait(place.index) && outage.isShown) return _("Wait for the signal before you begin this cube. Somebody else may have been given it.");
  const beneath = site.indexOf(cube.row - 1, cube.column);
  const isInMidAir = cube.row > 1 && !done.has(beneath);
  if (isInMidAir && beneath < 0 && place.step >= lastStep()) return _("This cube has no cube beneath it. Count the gaps too, when you look for its column.");
  if (isInMidAir && place.step >= lastStep()) return _("If the cube beneath is not there yet, stand yours in front of its column, just as you hold it.");
  if (place.cure) return place.cure.moves ? _("These turns put your cube right.") : _("Your cube is right.");
  return place.wasHelped && place.step === 0 && _("Others now have some of your cubes. Follow this screen, and not a sheet.");
}

function count(done) {
  const left = share().filter((index) => !done.has(index)).length;
  return [
    site.builders > 1 && _("Builder {number}", { number: place.builder }),
    ngettext("{count:,} cube to go", "{count:,} cubes to go", left),
    site.unsent > 0 && _("{count} to send", { count: site.unsent }),
  ].filter(Boolean).join(" · ");
}

export function draw() {
  const [done, { index, step, cure }] = [placed(), place];
  const [cube, planned, isPlaced, isWaiting] = [site.wall.cubes[index], plan(), done.has(index), mustWait(index)];
  say($("#place"), _("Row {row}, column {column}", cube));
  say($("#count"), count(done));
  say($("#note"), remark(cube, done));
  $("#stage").classList.toggle("waiting", isWaiting && isOwn(index));
  $("#next").disabled = isWaiting;
  $("#wrong").disabled = isWaiting && isOwn(index);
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
  say($("#next"), step < lastStep() || isPlaced ? _("Next →") : _("Placed ✓"));
}

$("#next").onclick = next;
$("#back").onclick = $("#last").onclick = back;
$("#take-out").onclick = () => {
  setPlaced(place.index, false);
  redraw();
};
