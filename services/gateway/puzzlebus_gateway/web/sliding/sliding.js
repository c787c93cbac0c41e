// The state has a board as text, and how many steps of its solution have been made.
import { GOALS } from "/facts.js";
import { $, ARROWS, button, el, fill, range, reveal, same, say } from "../shared/dom.js";
import { Job } from "../shared/job.js";
import { open, pick, replace, state, update } from "../shared/page.js";
import { Player } from "../shared/player.js";
import { explained } from "../shared/problems.js";
import { Reply } from "../shared/reply.js";
import { counted, proof } from "../shared/words.js";

const WITH_STEPS = 36; // Cells. Larger boards have too many steps to send whole.

const goal = () => state.goal.trim() || null;
const given = (input = state.input) => ({ input, goal: goal() });
const search = () => (state.search === "ida" ? { algorithm: "ida" } : { heuristic: state.search });

const reading = new Reply("read-slide");
const player = new Player($("#player"), "Move");
const solving = new Job({
  key: "job",
  resets: ["step"],
  box: $("#status"),
  question: () => ({ kind: "slide", ...given(), ...search(), ...pick("optimal") }),
});
const shuffling = new Job({
  box: $("#shuffling"),
  replaces: "input",
  question: () => ({ kind: "slide-shuffle", goal: goal(), ...pick("size", "moves") }),
});

const swapped = (rows, one, other) => rows.map((row) => row.map((tile) => ({ [one]: other, [other]: one })[tile] ?? tile));
const nameOf = (tile, letters) => letters?.[tile - 1] ?? String(tile || "_");
const written = ({ board, letters }) => board.map((row) => `${row.map((tile) => nameOf(tile, letters)).join(" ")}\n`).join("");

function placeOf(tile, rows) {
  const y = rows.findIndex((row) => row.includes(tile));
  return [rows[y].indexOf(tile), y];
}

function after(rows, moves) {
  const tiles = rows.flat();
  for (const tile of moves) {
    const [from, to] = [tiles.indexOf(tile), tiles.indexOf(0)];
    [tiles[from], tiles[to]] = [0, tile];
  }
  return rows.map((row, y) => tiles.slice(y * row.length, (y + 1) * row.length));
}

/** The board as it stands now, or null while the text has none that can be played. */
function standing() {
  const { value } = reading.to(given());
  return value ? { ...value, board: after(value.board, solving.answer?.tiles.slice(0, state.step) ?? []) } : null;
}

function enter(puzzle, change = update) {
  const input = written(puzzle);
  reading.assume(given(input), puzzle);
  change({ input });
}

/** A move along the solution keeps it, so that hints never go in circles. Any other makes a new question. */
function play(tile) {
  const puzzle = standing();
  if (!puzzle || !tile) return;
  const [[x, y], [u, v]] = [placeOf(tile, puzzle.board), placeOf(0, puzzle.board)];
  if (Math.abs(x - u) + Math.abs(y - v) !== 1) return;
  const solution = solving.answer?.tiles ?? [];
  if (tile === solution[state.step]) player.go(state.step + 1);
  else if (tile === solution[state.step - 1]) player.go(state.step - 1);
  else enter({ ...puzzle, board: swapped(puzzle.board, tile, 0) });
}

function drawBoard({ board, goal: wanted, swap = [], letters }, isPlayable) {
  const [width, height] = [board[0].length, board.length];
  $("#board").style.setProperty("--width", width);
  $("#board").style.setProperty("--height", height);
  fill($("#board"), [width, height, String(letters)], () => range(width * height - 1).map((index) => button(nameOf(index + 1, letters), () => play(index + 1))));
  [...$("#board").children].forEach((element, index) => {
    const [x, y] = placeOf(index + 1, board);
    element.style.translate = `${100 * x}% ${100 * y}%`;
    Object.assign(element, { ariaLabel: `Tile ${element.textContent}, row ${y + 1}, column ${x + 1}`, disabled: !isPlayable });
    element.classList.toggle("home", wanted[y][x] === index + 1);
    element.classList.toggle("blamed", swap.includes(index + 1));
  });
}

function summary(answer) {
  const effort = { astar: "A* expanded", ida: "IDA* generated" }[answer.algorithm];
  return `${counted(answer.length, "move")}, ${proof(answer)}.${effort ? ` ${effort} ${counted(answer.nodes, "node")}.` : ""}`;
}

function draw() {
  const { problem, isPending } = reading.to(given());
  const puzzle = standing();
  const answer = puzzle && solving.answer;
  const step = player.show(answer, answer?.length ?? 0, answer?.length > 100 ? 60 : 250);
  const impossible = problem?.board ? problem : null;
  const shown = isPending ? reading.last : puzzle ?? impossible;
  Object.assign($("#board"), { hidden: !shown, ariaBusy: Boolean(isPending) });
  if (shown) drawBoard(shown, Boolean(puzzle));
  say($("#fault"), problem && explained(problem));
  for (const action of ["solve", "hint"]) $(`button[value=${action}]`).disabled = Boolean(problem);
  $("#mend").hidden = !problem?.swap;
  say($("#swap"), problem?.swap && `Swap ${problem.swap.map((tile) => nameOf(tile, problem.letters)).join(" and ")}`);
  say($("#other-goal"), problem?.goals?.length && `Aim for ${problem.goals[0]}`);
  const isSolved = puzzle && same(puzzle.board, puzzle.goal);
  say($("#latest"), isSolved ? "Solved!" : step > 0 && `Slid ${nameOf(answer.tiles[step - 1], puzzle.letters)}; ${counted(answer.length - step, "move")} to go.`);
  say($("#summary"), answer && summary(answer));
  const estimate = answer?.steps?.[step];
  say($("#estimate"), estimate && `Moves made g = ${estimate.g}, estimate h = ${estimate.h}, total f = ${estimate.f}`);
}

/** Another goal or search ends the solution, and the tiles stay where it has brought them. */
function onInput(name, value) {
  const puzzle = state.step > 0 && standing();
  if (puzzle && ["goal", "search", "optimal"].includes(name)) return { [name]: value, input: written(puzzle) };
}

async function solve() {
  const puzzle = standing();
  if (puzzle && state.step > 0) enter(puzzle, replace); // From where the tiles now stand.
  const steps = (state.input.match(/\d+/g) ?? []).length <= WITH_STEPS;
  const answer = await solving.start({ steps, ...pick("seconds", "memory") });
  if (answer) reveal($("#stage"));
  return answer;
}

async function hint() {
  if (solving.answer ?? await solve()) update({ step: Math.min(state.step + 1, solving.answer.length) });
}

async function shuffle() {
  const puzzle = await shuffling.start();
  if (!puzzle) return;
  enter(puzzle, replace);
  reveal($("#board"));
}

$("#goals").append(...GOALS.map((name) => el("option", {}, name)));
$("[name=goal]").placeholder = GOALS[0];
$("#swap").onclick = () => {
  const { board, goal: wanted, swap, letters } = reading.to(given()).problem;
  enter({ board: swapped(board, ...swap), goal: wanted, letters }, replace);
};
$("#other-goal").onclick = () => replace({ goal: reading.to(given()).problem.goals[0] });
document.onkeydown = (event) => {
  // A field needs the arrows for itself, and with Alt they are the browser's Back and Forward.
  const isTaken = event.target.matches("input:not([type=checkbox]), textarea, select") || event.altKey || event.ctrlKey || event.metaKey;
  const puzzle = ARROWS[event.key] && !isTaken && standing();
  if (!puzzle) return;
  event.preventDefault();
  $("#board").focus();
  const [[x, y], [across, down]] = [placeOf(0, puzzle.board), ARROWS[event.key]];
  play(puzzle.board[y - down]?.[x - across]);
};
open({ kept: { job: "", step: 0 }, draw, onInput, onSubmit: (action) => ({ solve, hint, shuffle })[action]() });
