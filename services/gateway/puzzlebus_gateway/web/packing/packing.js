import { FILES } from "/facts.js";
import { checkpoint } from "../shared/address.js";
import { $, button, clamp, el, fill, onFile, reveal, same, say } from "../shared/dom.js";
import { fileLink } from "../shared/downloads.js";
import { Job } from "../shared/job.js";
import { guarded } from "../shared/notices.js";
import * as own from "../shared/own.js";
import { open, pick, replace, state, update } from "../shared/page.js";
import { textOf } from "../shared/text-files.js";
import { counted, figure, solutions } from "../shared/words.js";
import * as board from "./board.js";
import * as burrtools from "./burrtools.js";
import * as pieces from "./pieces.js";
import * as solution from "./solution.js";
import { USUAL_VIEW } from "./voxels.js";

const WISHES = ["puzzles", "difficulty", "piece_count", "unique", "repeats"];

const ticked = (...names) => pick(...names.filter((name) => state[name]));
const given = () => (state.xml ? burrtools.question() : { input: board.text(), pieces: [pieces.box(), state.picked] });
const withPieces = (request) => (state.xml ? request : { ...request, pieces: pieces.chosen() });

const solving = new Job({
  key: "job",
  resets: ["step", "nth"],
  box: $("#status"),
  question: () => ({ kind: "pack", ...given(), ...pick("distinct", "engine"), ...ticked("gaps", "no_flip") }),
  prepare: withPieces,
});
const exporting = new Job({
  box: $("#exporting"),
  question: () => ({ kind: "pack-export", ...given(), ...ticked("gaps") }),
  prepare: withPieces,
});
const inventing = new Job({
  key: "invention",
  box: $("#inventing"),
  question: () => ({ kind: "pack-generate", input: board.text(), pieces: pieces.box(), ...pick(...WISHES), ...ticked("no_flip") }),
});

const exportedFile = () => fileLink(exporting.id, FILES["pack-export"][0]);
const isPicked = (invented) => !state.xml && same(invented.pieces, state.picked);

/** The one that was asked for, or else that of the invented puzzle whose pieces are picked. */
function shownSolution() {
  const { answer } = solving;
  if (answer?.solutions.length) {
    const index = clamp(state.nth, 1, answer.solutions.length) - 1;
    return { layers: answer.solutions[index], copies: answer.copies?.[index], gaps: answer.gaps?.[index], shapes: answer.shapes };
  }
  const invented = inventing.answer?.puzzles.find(isPicked);
  return invented ? { layers: invented.solution, copies: invented.copies, shapes: inventing.answer.shapes } : null;
}

function tally() {
  const { answer, request } = solving;
  if (!answer || !(request.count || request.all)) return "";
  const found = solutions(answer, request.distinct ? "distinct solution" : "solution");
  const isCutShort = request.all && answer.solutions.length < answer.count;
  return isCutShort ? `${found} The list ends at ${figure(answer.solutions.length)}.` : found;
}

function notes({ notes = [], may_flip = [], count }) {
  const flips = count && may_flip.length ? [`${may_flip.join(", ")} could be turned over, since flat pieces are not kept face up.`] : [];
  return [...notes, ...flips].join(" ");
}

function drawAnswer() {
  const [shown, listed] = [shownSolution(), solving.answer?.solutions.length ?? 0];
  $("#answer").hidden = !shown && !tally();
  say($("#count"), tally());
  say($("#notes"), solving.answer && notes(solving.answer));
  $("#which").hidden = listed < 2;
  $("[name=nth]").max = listed;
  solution.draw(shown);
}

function toChoose(puzzle) {
  const element = button(el("strong", {}, puzzle.pieces.join(" ")), () => {
    update({ picked: puzzle.pieces, step: 0 });
    reveal($("#answer"));
  });
  if (puzzle.count) element.append(`: ${counted(puzzle.count, "solution")}, difficulty ${puzzle.difficulty}`);
  return element;
}

function drawInvented() {
  const { answer } = inventing;
  $("#invented").hidden = !answer;
  if (!answer) return;
  fill($("#puzzles"), [answer], () => answer.puzzles.map(toChoose));
  answer.puzzles.forEach((puzzle, index) => ($("#puzzles").children[index].ariaPressed = isPicked(puzzle)));
  const query = { cube_mm: state.cube_mm ?? "", paper: state.paper };
  const link = () => [fileLink(inventing.id, FILES["pack-generate"][0], { query, text: "Print these cards (PDF)" })];
  fill($("#cards"), [answer, state.cube_mm, state.paper], link);
}

function draw() {
  board.draw();
  pieces.draw();
  burrtools.draw();
  const isRead = Boolean(pieces.shapes());
  const isReady = state.xml ? Boolean(burrtools.puzzle()) : isRead && !board.isTooLarge();
  say($("#volumes"), isRead && `The pieces have ${counted(pieces.cubes(), "cube")}, and the board has ${counted(board.cells(), "cell")}.`);
  for (const action of document.querySelectorAll("form button:not([type])")) action.disabled = !isReady;
  $("#usual-board").disabled = !state.drawn;
  $("#clear").hidden = Boolean(state.xml);
  fill($("#exported"), [exporting.answer], () => (exporting.answer ? [exportedFile()] : []));
  say($("#not-exported"), state.no_flip && "A BurrTools file cannot keep pieces face up, so it may have more solutions.");
  drawAnswer();
  drawInvented();
}

function onInput(name, value) {
  if (name === "layered" || board.SIDES.includes(name)) return board.changed(name, value);
  if (name === "set" && state.picked) checkpoint();
  if (name === "set") return { set: value, picked: null, ...(!state.drawn && board.USUAL[value]) };
  if (name === "pieces") return { pieces: value, picked: null };
  if (name === "nth") return value === null ? {} : { nth: clamp(Math.round(value), 1, solving.answer.solutions.length) };
}

async function onSubmit(action) {
  if (action === "invent") {
    if (await inventing.start(pick("seconds"))) reveal($("#invented"));
    return;
  }
  if (!state.xml && !pieces.picked().length) throw new Error("pick the pieces first, or press Invent");
  if (action === "export") return (await exporting.start()) && exportedFile().click();
  const answer = await solving.start({ count: action === "count", all: action === "all", ...pick("seconds") });
  if (answer?.solutions.length) update({ step: action === "hint" ? 1 : solution.length(shownSolution()) });
  reveal($(answer ? "#answer" : "#status"));
}

$("#clear").onclick = () => replace({ picked: [] });
$("#usual-board").onclick = () => replace(board.USUAL[state.set]);
onFile($("#file"), guarded(async (file) => (/\.xmpuzzle$/i.test(file.name) ? burrtools.openFile(file) : replace({ pieces: await textOf(file), picked: null }))));
const { blocked, drawn } = board.USUAL.ubongo3d;
open({ kept: { blocked, drawn, picked: null, xml: "", problem: 1, job: "", invention: "", step: 0 }, passing: { view: USUAL_VIEW }, draw, onInput, onSubmit });
own.keepFields("paper");
if (!location.hash.includes("paper=")) update(own.chosen("paper"));
