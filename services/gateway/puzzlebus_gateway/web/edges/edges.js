import { FILES } from "/facts.js";
import { $, el, fill, reveal, say } from "../shared/dom.js";
import { fileLink } from "../shared/downloads.js";
import { Job } from "../shared/job.js";
import { open, pick, replace, state } from "../shared/page.js";
import { explained } from "../shared/problems.js";
import { Reply } from "../shared/reply.js";
import { onTextFile } from "../shared/text-files.js";
import { counted, solutions } from "../shared/words.js";
import { board, chart, loosePieces } from "./drawing.js";
import { EXAMPLES } from "./examples.js";

const AFRESH = { sides: null, match: null, clue: "" };
const FEWEST_PIECES = 4;

const pieces = () => pick("input", "sides", "match");

const reading = new Reply("read-edges");
const solving = new Job({
  key: "job",
  box: $("#status"),
  question: () => ({ kind: "edges", ...pieces(), ...pick("clue", "order", "corners") }),
});
const analysing = new Job({ key: "analysis", box: $("#analysing"), question: () => ({ kind: "edges-analyse", ...pieces() }) });
const generating = new Job({
  box: $("#generating"),
  replaces: "input",
  question: () => ({ kind: "edges-generate", ...pick("size", "colours", "rim_colours") }),
});

/** A search's scores, as [seconds, score], for as long as this page has watched it. */
let watched = { scores: [] };

function drawChart() {
  const { id, best, isRunning } = solving;
  if (watched.id !== id) watched = { id, since: performance.now(), scores: [] };
  const { since, scores } = watched;
  if (isRunning && best?.count === null) {
    if (scores.at(-2)?.[1] === best.score) scores.pop();
    scores.push([(performance.now() - since) / 1000, best.score]);
  }
  fill($("#chart"), [scores.at(-1)], () => (scores.length > 1 ? [chart(scores), el("figcaption", {}, "Matching edges, while you watched")] : []));
}

function summary(best, puzzle) {
  if (!best && !puzzle) return state.input.trim() ? "" : "No puzzle yet. Choose a piece file, paste its pieces, generate one, or try an example.";
  if (!best) return `${counted(puzzle.pieces.length, "piece")} for a board of ${puzzle.width}x${puzzle.height}, not placed yet.`;
  if (best.count !== null) {
    const found = solving.isRunning ? `${counted(best.count, "solution")} so far.` : solutions(best);
    return `${found} ${best.notes?.join(" ") ?? `That took ${counted(best.placements, "placement")}.`}`;
  }
  const verdict = best.solved ? "Solved" : solving.isRunning ? "Best so far" : "Not solved. The best found";
  return `${verdict}: ${best.score} of ${best.edges} edges match.`;
}

function facts(analysis) {
  const list = (items) => items.join(", ") || "none";
  const kinds = Object.entries(analysis.kinds).filter(([, number]) => number > 0);
  return [
    `${analysis.width}x${analysis.height}: ${analysis.corner_pieces} corner, ${analysis.rim_pieces} rim and ${counted(analysis.inner_pieces, "inner piece")}`,
    `${counted(Object.keys(analysis.colours).filter(Number).length, "colour")}; only on the rim: ${list(analysis.rim_colours.map((colour) => analysis.colour_names?.[colour] ?? colour))}`,
    `Inner pieces, by their colours: ${list(kinds.map(([kind, number]) => `${kind} (${number})`))}`,
    `Duplicates: ${list(analysis.duplicates.map((group) => group.join(" = ")))}`,
    `Symmetric: ${list(analysis.symmetric)}`,
    ...analysis.faults.map((fault) => `Impossible: ${fault}`),
  ];
}

function draw() {
  const { value: puzzle, problem } = state.input.trim() ? reading.to(pieces()) : {};
  const { best, answer } = solving;
  const placed = best?.board ? best : null;
  say($("#fault"), problem && explained(problem));
  for (const action of $("#actions").children) action.disabled = !state.input.trim() || Boolean(problem);
  say($("#summary"), problem ? "These pieces cannot be read." : summary(best, puzzle));
  fill($("#board"), [placed ? JSON.stringify(placed.board) : puzzle, state.show_order], () => {
    if (placed) return [board(placed, state.show_order)];
    return puzzle ? [loosePieces(puzzle)] : [];
  });
  // A choice that has been made, or that a refusal asks for, must be in sight.
  if (state.sides || state.match || ["sides", "match"].includes(problem?.option)) $("#reading").open = true;
  $("#examples").hidden = Boolean(state.input.trim());
  $("#key").hidden = !(placed ? !state.show_order : puzzle);
  $("#outputs").hidden = !placed;
  Object.assign($("#viewer"), { href: placed?.link ?? "", hidden: !placed?.link });
  fill($("#files"), [answer], () => (answer ? FILES.edges.toReversed().map((name) => fileLink(solving.id, name)) : []));
  drawChart();
  $("#facts").hidden = !analysing.answer;
  fill($("#facts"), [analysing.answer], () => (analysing.answer ? facts(analysing.answer).map((fact) => el("li", {}, fact)) : []));
}

async function generate() {
  const puzzle = await generating.start();
  if (!puzzle) return;
  replace({ input: puzzle.input, ...AFRESH });
  reveal($("#stage"));
}

async function search(count) {
  if (await solving.start({ count, ...pick("seconds") })) reveal($("#stage"));
}

/** An edit that leaves under half of the lines brings another puzzle, which the old clues do not fit. */
function onInput(name, value) {
  if (name !== "input") return;
  const [before, now] = [state.input.split("\n").filter((line) => line.trim()), new Set(value.split("\n"))];
  const left = before.filter((line) => now.has(line));
  if (before.length >= FEWEST_PIECES && left.length < before.length / 2) return { input: value, ...AFRESH };
}

/** Clues that were typed before any pieces are meant for these. */
function onPieceFile(input) {
  const isAnother = state.input.trim() && input !== state.input;
  replace({ input, ...(isAnother && AFRESH) });
}

const ACTIONS = { solve: () => search(false), count: () => search(true), analyse: () => analysing.start(), generate };

onTextFile($("#file"), onPieceFile);
for (const example of $("#examples").children) example.onclick = () => replace({ input: EXAMPLES[example.value], ...AFRESH });
open({ kept: { job: "", analysis: "" }, draw, onInput, onSubmit: (action) => ACTIONS[action]() });
