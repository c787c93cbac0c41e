// A mosaic job: the wall fills in as its parts arrive, from the start again after a reload.
import { FILES } from "/facts.js";
import * as api from "../shared/api.js";
import { $, counted, el, guarded } from "../shared/dom.js";
import { cubeCard } from "../shared/stickers.js";
import { Wall, describe } from "../shared/wall.js";

const id = new URLSearchParams(location.search).get("job") ?? "none";
const cubes = new Map();
let head;

const wall = new Wall(3, ([x, y]) => {
  const [row, column] = [head.rows - y / 3, x / 3 + 1];
  const cube = cubes.get(`${row},${column}`);
  $("#place").textContent = `Row ${row}, column ${column}`;
  $("#cube").replaceChildren(cube ? cubeCard(cube, head.sides, head.palette) : "Not solved yet.");
});

function start(facts) {
  head = facts;
  const blank = () => Array.from({ length: 3 * head.rows }, () => Array(3 * head.columns).fill(""));
  Object.assign(wall, { sides: { front: blank(), back: head.sides === 2 ? blank() : null }, palette: head.palette });
  document.title = `${($("#title").textContent = head.title || "Your wall")} · Puzzlebus`;
  $("#progress").max = head.columns * head.rows;
}

function place(cube) {
  cubes.set(`${cube.row},${cube.column}`, cube);
  const [left, top] = [3 * (cube.column - 1), 3 * (head.rows - cube.row)];
  for (let index = 0; index < 9; index++) {
    const [x, y] = [index % 3, top + Math.floor(index / 3)];
    wall.sides.front[y][left + x] = cube.front[index];
    if (wall.sides.back) wall.sides.back[y][left + 2 - x] = cube.back[index];
  }
}

function listFiles() {
  const options = { "black-and-white": false, cards: false, undo: false, ...Object.fromEntries(new FormData($("#downloads"))) };
  $("#files").replaceChildren(...FILES.mosaic.map((name) => {
    const query = { "guide.pdf": options, "moves.txt": options, "variants.png": { variants: true } }[name];
    return el("a", { href: api.fileUrl(id, name, query), download: name, className: name === "guide.pdf" ? "button primary" : "button" }, name);
  }));
}

$("#edit").href = `/?job=${encodeURIComponent(id)}`;
$("#build").href = `/build?job=${encodeURIComponent(id)}`;
$("#cancel").onclick = guarded(() => api.cancel(id));
$("#downloads").onchange = listFiles;

guarded(async () => {
  const job = await api.follow(id, ({ type, data }) => {
    if (data.wall) start(data.wall);
    if (type === "part") data.cubes.forEach(place);
    if (!head) return;
    $("#progress").value = cubes.size;
    $("#facts").textContent = `${describe(head)} ${cubes.size.toLocaleString("en")} solved.`;
    wall.draw();
  }).finally(() => ($("#cancel").hidden = $("#progress").hidden = true));
  if (job.state !== "done") throw new Error(job.error?.detail ?? "the job was cancelled");
  const moves = job.result.total_moves;
  $("#facts").textContent = [describe(head), `${counted(moves, "move")}, ${(moves / cubes.size).toFixed(2)} a cube.`, ...head.notes].join(" ");
  $("#downloads").hidden = $("#build").hidden = false;
  listFiles();
})();
