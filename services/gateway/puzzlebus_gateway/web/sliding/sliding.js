import * as api from "../shared/api.js";
import { $, ARROWS, counted, el, guarded } from "../shared/dom.js";
import { player } from "../shared/player.js";
import { abandon, proof, solve } from "../shared/solving.js";

const WITH_STEPS = 36; // cells; larger boards have too many steps to send whole
let [tiles, goal, width, buttons, edits, halt] = [[], [], 0, [], 0, () => {}];
let plan = null; // the rest of a solution, which hints follow so that they never go in circles

const given = () => ({ input: $("#text").value, goal: $("#goal").value.trim() || "blank-last" });
const place = (tile) => [tiles.indexOf(tile) % width, Math.floor(tiles.indexOf(tile) / width)];

function draw() {
  buttons.forEach((button, index) => {
    const [x, y] = place(index + 1);
    button.style.translate = `${100 * x}% ${100 * y}%`;
    button.ariaLabel = `Tile ${index + 1}, row ${y + 1}, column ${x + 1}`;
    button.classList.toggle("home", goal[y * width + x] === index + 1);
  });
}

function write() {
  $("#text").value = tiles.map((tile, cell) => (tile || "_") + ((cell + 1) % width ? " " : "\n")).join("");
}

function slide(tile) {
  const [from, to] = [tiles.indexOf(tile), tiles.indexOf(0)];
  [tiles[from], tiles[to]] = [0, tile];
}

function forget() {
  abandon();
  halt();
  for (const id of ["#player", "#estimate", "#summary"]) $(id).replaceChildren();
}

function play(tile) {
  const [[x, y], [u, v]] = [place(tile), place(0)];
  if (!tile || Math.abs(x - u) + Math.abs(y - v) !== 1) return;
  forget();
  plan = plan?.[0] === tile ? plan.slice(1) : null;
  slide(tile);
  draw();
  write();
  if (String(tiles) === String(goal)) $("#summary").textContent = "Solved!";
}

function set(puzzle) {
  [tiles, goal, width, plan] = [puzzle.board.flat(), puzzle.goal.flat(), puzzle.board[0].length, null];
  buttons = tiles.slice(1).map((_, index) => el("button", { type: "button", onclick: () => play(index + 1) }, index + 1));
  $("#board").style.setProperty("--width", width);
  $("#board").style.setProperty("--height", puzzle.board.length);
  $("#board").replaceChildren(...buttons);
  draw();
}

async function read() {
  const edit = ++edits;
  forget();
  const puzzle = await api.call("read-slide", given()).catch((error) => ({ fault: error.message }));
  if (edit !== edits) return;
  if (!puzzle.fault) return set(puzzle);
  [tiles, buttons, plan] = [[], [], null];
  $("#board").replaceChildren();
  $("#summary").textContent = `Problem: ${puzzle.fault}.`;
}

const solved = async (steps) => (await solve({ kind: "slide", ...given(), heuristic: $("#heuristic").value || null, steps })).result;

async function hint() {
  plan ??= (await solved(false)).tiles;
  const [tile] = plan;
  play(tile);
  if (plan.length) $("#summary").textContent = `Slid ${tile}; ${counted(plan.length, "move")} to go.`;
}

async function watch() {
  if (!tiles.length) await read();
  forget();
  const [start, answer] = [[...tiles], await solved(tiles.length <= WITH_STEPS)];
  const effort = { astar: " A* expanded", ida: " IDA* generated" }[answer.algorithm];
  $("#summary").textContent = `${counted(answer.length, "move")}, ${proof(answer)}.${effort ? `${effort} ${counted(answer.nodes, "node")}.` : ""}`;
  halt = player($("#player"), answer.length, (step) => {
    [tiles, plan] = [[...start], answer.tiles.slice(step)];
    answer.tiles.slice(0, step).forEach(slide);
    draw();
    write();
    const { g, h, f } = answer.steps?.[step] ?? {};
    $("#estimate").textContent = answer.steps ? `Moves made g = ${g}, estimate h = ${h}, total f = ${f}` : "";
  }, { noun: "Move", pause: answer.length > 100 ? 60 : 250 });
}

$("#board").onkeydown = (event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  $("#board").focus();
  const [across, down] = ARROWS[event.key];
  play(tiles[tiles.indexOf(0) - across - down * width]);
};
$("#text").oninput = $("#goal").oninput = guarded(read);
$("#shuffle").onclick = guarded(async () => {
  edits++;
  forget();
  set((await solve({ kind: "slide-shuffle", size: $("#size").value, goal: given().goal, seed: Date.now() })).result);
  write();
});
$("#form").onsubmit = guarded(({ submitter }) => (submitter.value === "hint" ? hint() : watch()));
guarded(read)();
