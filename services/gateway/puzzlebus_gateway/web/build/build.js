// One cube at a time, for a phone. The browser remembers the place for each wall.
import { $, ARROWS, clamp, fill, say } from "../shared/dom.js";
import { finishedWall, id, pageFor, showTrouble } from "../shared/linked-wall.js";
import { open, state, update } from "../shared/page.js";
import { Run } from "../shared/run.js";
import { cubeCard } from "../shared/stickers.js";
import { forGood } from "../shared/storage.js";
import { oldWallWarning } from "../shared/wall.js";
import { figure } from "../shared/words.js";

const run = new Run();
const finished = () => finishedWall(run);
const current = ({ cubes }) => clamp(Math.round(state.index) || 0, 0, cubes.length - 1);

function go(index) {
  update({ index: clamp(index, 0, finished().cubes.length - 1) });
  forGood.set(`building.${id}`, state.index);
}

function drawCube(mosaic) {
  const [index, total] = [current(mosaic), mosaic.cubes.length];
  const cube = mosaic.cubes[index];
  say($("#place"), `Row ${cube.row}, column ${cube.column}`);
  say($("#count"), `Cube ${figure(index + 1)} of ${figure(total)}, counting from the bottom left of the front`);
  fill($("#cube"), [cube], () => [cubeCard(cube, mosaic.sides, mosaic.palette)]);
  say($("#old-wall"), oldWallWarning(mosaic));
  Object.assign($("#progress"), { max: total, value: index + 1 });
  $("#row").value = cube.row;
  $("#column").value = cube.column;
  $("#back").disabled = index === 0;
  $("#next").disabled = index === total - 1;
}

function draw() {
  const mosaic = finished();
  const hasTrouble = showTrouble(run);
  $("#waiting").hidden = !run.job || run.isOver || hasTrouble;
  $("#building").hidden = !mosaic;
  if (mosaic) drawCube(mosaic);
}

$("#row").onchange = $("#column").onchange = () => {
  const { rows, columns, cubes } = finished();
  const typed = (name, most) => clamp(Math.round($(`#${name}`).value || cubes[current(finished())][name]), 1, most) - 1;
  go(typed("row", rows) * columns + typed("column", columns));
};
$("#back").onclick = () => go(current(finished()) - 1);
$("#next").onclick = () => go(current(finished()) + 1);
document.onkeydown = ({ key, target, altKey }) => {
  const [across] = ARROWS[key] ?? [];
  if (across && finished() && !altKey && !target.matches("input")) go(current(finished()) + across);
};
$("#whole").href = $("#watch").href = pageFor("/wall");
open({ kept: { index: 0 }, draw });
// The address serves where storage is blocked. Elsewhere it may be an old entry of the history.
addEventListener("pageshow", () => update({ index: forGood.get(`building.${id}`) ?? state.index }));
if (id) run.resume(id);
