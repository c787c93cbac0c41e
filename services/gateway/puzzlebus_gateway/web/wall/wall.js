// A mosaic job. The wall fills in as its parts arrive, from the start again after a reload.
import { MAX_KEPT_CUBES } from "/facts.js";
import { jobPath } from "../shared/api.js";
import { $, fill, range, reveal, say } from "../shared/dom.js";
import { eraseJob } from "../shared/erasing.js";
import { rememberFolds } from "../shared/folds.js";
import { wallPath } from "../shared/kept.js";
import { finishedWall, id, pageFor, showTrouble } from "../shared/linked-wall.js";
import { complain, guarded } from "../shared/notices.js";
import * as own from "../shared/own.js";
import { open, state, update } from "../shared/page.js";
import * as printing from "../shared/printing.js";
import { Run } from "../shared/run.js";
import { StatusView } from "../shared/status.js";
import { cubeCard } from "../shared/stickers.js";
import { Wall, describe, oldWallWarning, withGaps } from "../shared/wall.js";
import { OTHER_FILES, guideLink, otherFileLink } from "../shared/wall-files.js";
import { counted, figure } from "../shared/words.js";
import * as keeping from "./keeping.js";

/** The cubes that are solved so far, and the stickers that they give each side. */
class Solved {
  cubes = new Map();

  constructor(head) {
    const blank = () => withGaps(range(3 * head.rows).map(() => Array(3 * head.columns).fill("")), head.gaps);
    Object.assign(this, { head, front: blank(), back: head.sides === 2 ? blank() : null });
  }

  topLeftOf({ row, column }) {
    return [3 * (column - 1), 3 * (this.head.rows - row)];
  }

  add(cube) {
    this.cubes.set(`${cube.row},${cube.column}`, cube);
    const [left, top] = this.topLeftOf(cube);
    for (const index of range(9)) {
      const [x, y] = [index % 3, top + Math.floor(index / 3)];
      this.front[y][left + x] = cube.front[index];
      if (this.back) this.back[y][left + 2 - x] = cube.back[index];
    }
  }
}

let solved = null;
const run = new Run(({ type, data }) => {
  if (data.wall) solved = new Solved(data.wall);
  if (type === "part") data.cubes?.forEach((cube) => solved.add(cube));
});
const status = new StatusView($("#status"), () => run.stop(), "Cancel");

function choose([x, y]) {
  update({ row: solved.head.rows - Math.floor(y / 3), column: Math.floor(x / 3) + 1 });
}

const wall = new Wall(3, choose);
wall.canvas.onclick = (event) => {
  const place = wall.placeOf(event);
  if (!wall.has(place)) return;
  choose(place);
  reveal($("#chosen"));
};

function drawChosen({ head, cubes }) {
  const { row, column } = state;
  const cube = cubes.get(`${row},${column}`);
  say($("#place"), row ? `Row ${row}, column ${column}` : "Choose a cube for its moves");
  fill($("#cube"), [cube, row, head], () => {
    if (cube) return [cubeCard(cube, head.sides, head.palette)];
    if (row && finishedWall(run)) return ["The wall has no cube here."];
    return row ? ["Not solved yet. Its moves will appear here."] : [];
  });
}

function drawWall(mosaic) {
  const { head, cubes } = solved;
  document.title = `${head.title || "Your wall"} · Puzzlebus`;
  say($("#title"), head.title || "Your wall");
  wall.show({ ...solved, palette: head.palette, gaveWay: head.gave_way, cursor: state.row ? solved.topLeftOf(state) : null });
  const moves = mosaic?.total_moves;
  const start = "after_wall" in head ? " from the old wall" : "";
  const effort = mosaic ? `${counted(moves, "move")}${start}, ${(moves / cubes.size).toFixed(2)} a cube.` : `${figure(cubes.size)} solved.`;
  say($("#facts"), [describe(head), effort, ...head.notes].join(" "));
  say($("#old-wall"), oldWallWarning(head));
  drawChosen(solved);
}

const buildersOf = (mosaic) => state.builders ?? mosaic.builders ?? 1;

/** Once the wall is kept, its guide is the kept wall's, with QR codes and the cubes that are placed. */
function drawFiles(mosaic) {
  const [twin, options] = [keeping.ownTwin(buildersOf(mosaic)), printing.chosen()];
  const sharedOut = { ...options, ...(state.builders && { builders: state.builders }) };
  const queries = { "variants.png": { variants: true } };
  for (const name of ["proof.pdf", "take-down.pdf", "moves.txt", "moves.csv", "mosaic.json"]) queries[name] = sharedOut;
  const { sides, pictures, fingerprint, back_painted } = solved.head;
  const offers = { "back-stickers.png": pictures === 2, "picture.jpg": fingerprint, "back-picture.jpg": back_painted?.fingerprint };
  const isOffered = (name) => (name in offers ? offers[name] : sides === 2 || !name.startsWith("back"));
  const inputs = [JSON.stringify(sharedOut), twin?.keys.organiser];
  fill($("#guide"), inputs, () => [twin ? guideLink(wallPath(twin.keys.organiser), options) : guideLink(jobPath(id), sharedOut)]);
  fill($("#files"), inputs, () => OTHER_FILES.filter(isOffered).map((name) => otherFileLink(jobPath(id), name, queries[name])));
}

function draw() {
  const mosaic = finishedWall(run);
  if (mosaic && solved?.head !== mosaic) {
    solved = new Solved(mosaic);
    for (const cube of mosaic.cubes) solved.add(cube);
  }
  $("#page").hidden = showTrouble(run);
  for (const part of ["#wall", "#view", "#chosen"]) $(part).hidden = !solved;
  for (const part of ["#downloads", "#build", "#next"]) $(part).hidden = !mosaic;
  $("#touch-up").hidden = !mosaic?.back_painted;
  $("#erase").hidden = !(run.job && (run.isOurs || run.isOver));
  $("#blocks").hidden = Boolean(state.builders ?? mosaic?.builders);
  $("[name=builders]").placeholder = mosaic?.builders ?? 1;
  status.show(run.isOver ? null : run);
  if (solved) drawWall(mosaic);
  if (mosaic) drawFiles(mosaic);
}

/** The user's own paper and builders, unless the wall is already shared out, or a program has said how to print it. */
function adoptPrinting() {
  if (state.own_printing) return;
  const { given = [], request, result } = run.job ?? {};
  const mayShareOut = !result?.builders && own.get("builders") <= result?.cubes.length;
  const asked = Object.fromEntries(given.map((name) => [name, request[name]]));
  update({ ...printing.usual(asked), ...(mayShareOut && own.chosen("builders")), own_printing: true });
}

async function startBuilding(event, builders) {
  const mosaic = finishedWall(run);
  if (mosaic.cubes.length > MAX_KEPT_CUBES) return;
  event.preventDefault();
  await keeping.startBuilding(mosaic, builders);
}

function buildTogether(event) {
  const builders = state.builders ?? finishedWall(run).builders;
  if (builders > 1) return startBuilding(event, builders);
  event.preventDefault();
  $("[name=builders]").focus();
  complain("First say how many builders there are: two or more.");
}

$("#edit").href = pageFor("/");
$("#touch-up").href = `${pageFor("/")}&finished`;
$("#together").href = $("#build").href = $("#alone").href = pageFor("/build");
$("#together").onclick = guarded(buildTogether);
$("#build").onclick = guarded((event) => startBuilding(event, 1));
$("#erase").onclick = guarded(() => eraseJob(run.job));
own.keepFields("builders");
printing.rememberChoices();
rememberFolds();
open({ kept: { row: 0, column: 0, own_printing: false }, draw, onInput: (name, value) => ({ [name]: value, own_printing: true }) });
if (id) {
  run.resume(id).then(() => {
    adoptPrinting();
    if (finishedWall(run)) guarded(keeping.lookForTwins)(finishedWall(run));
  });
}
