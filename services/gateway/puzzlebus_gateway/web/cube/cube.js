import { linkTo } from "../shared/address.js";
import * as api from "../shared/api.js";
import { turnsOf } from "../shared/cube-model.js";
import { $, button, el, fill, range, say } from "../shared/dom.js";
import { Job } from "../shared/job.js";
import { open, pick, redraw, replace, state, update } from "../shared/page.js";
import { Player } from "../shared/player.js";
import { explained } from "../shared/problems.js";
import { Reply } from "../shared/reply.js";
import { NAMES, colour, grip, swatches } from "../shared/stickers.js";
import { FACES, turnInWords, turnItem } from "../shared/turns.js";
import { capital, counted, proof, sentence } from "../shared/words.js";
import * as list from "./list.js";
import * as photos from "./photos.js";

const SOLVED = [..."WRGYOB"].map((letter) => letter.repeat(9)).join("");
const [TOP_CENTRE, FRONT_CENTRE] = [4, 22];
const PROOF_SECONDS = 300; // Other searches end by themselves, and would use all the time that they were given.
const PAINTED = /^([WYORGB]{9}\n){6}$/;

const hasGoal = () => state.goal.trim() !== "";

const reading = new Reply("inspect-cube");
const player = new Player($("#player"), "Turn");
const solving = new Job({
  key: "job",
  resets: ["step"],
  box: $("#status"),
  question: () => ({ kind: "cube", ...pick("text", "metric", "max_depth"), ...(state.effort && { [state.effort]: true }), ...(hasGoal() && pick("goal")) }),
  async prepare({ text, ...request }, signal) {
    const { read_as, listed } = reading.to({ text }).value ?? await api.call("inspect-cube", { text }, signal);
    const limit = !request.seconds && (request.optimal || request.max_depth != null) && { seconds: PROOF_SECONDS };
    return { ...request, ...limit, [read_as]: text, ...(listed ? { each: true } : { steps: true }) };
  },
});

/** The stickers that the text stands for. Those that the page wrote, it knows without asking. */
function given() {
  const { value, problem } = reading.to(pick("text"));
  const painted = PAINTED.test(state.text) ? state.text.replaceAll("\n", "") : null;
  const { fault, blamed = [], notes = [], listed } = value ?? {};
  return { colours: state.text ? value?.colours ?? painted : SOLVED, fault, blamed, notes, problem, listed };
}

const hasNineOfEach = (colours) => [...colours].sort().join() === [...SOLVED].sort().join();

const inLines = (colours) => colours.replace(/.{9}/g, "$&\n");

function paint(index) {
  photos.settle(index);
  const colours = [...given().colours].with(index, state.brush).join("");
  const change = state.text && !PAINTED.test(state.text) ? replace : update;
  change({ text: inLines(colours) });
}

function randomScramble() {
  const any = (items) => items[Math.floor(Math.random() * items.length)];
  const faces = [];
  while (faces.length < 25) faces.push(any(Object.keys(FACES).filter((face) => !faces.slice(-2).includes(face))));
  return faces.map((face) => face + any(["", "'", "2"])).join(" ");
}

const showBrush = swatches($("#swatches"), (brush) => update({ brush }));
const stickers = range(54).map((index) => button("", () => paint(index), { className: "sticker" }));
const faceNames = Object.values(FACES).map(capital);
$("#net").append(...Object.keys(FACES).map((face, number) => el("figure", { style: { "grid-area": face } },
  el("figcaption", {}, faceNames[number]),
  el("div", { className: "face" }, ...stickers.slice(9 * number, 9 * number + 9)))));

function drawNet(colours, blamed, isPaintable) {
  stickers.forEach((sticker, index) => {
    const place = `${faceNames[Math.floor(index / 9)]} ${(index % 9) + 1}`;
    colour(sticker, colours[index]).ariaLabel = `${place}: ${NAMES[colours[index]]}${blamed.includes(index) ? ", check this one" : ""}`;
    sticker.classList.toggle("blamed", blamed.includes(index));
    sticker.disabled = !isPaintable;
  });
  const [front, top] = [colours[FRONT_CENTRE], colours[TOP_CENTRE]];
  fill($("#grip"), [front, top], () => [...(front === top ? [] : grip(front, top)), "A face's colour is that of its centre."]);
}

function viewerLink(turns) {
  const undone = turns.toReversed().map(([face, amount]) => face + ({ "'": "", 2: "2" }[amount] ?? "'"));
  const linked = (list) => list.join("_").replaceAll("'", "-");
  return `https://alg.cubing.net/?setup=${linked(undone)}&alg=${linked(turns)}`;
}

function drawAnswer(answer, step) {
  const turns = turnsOf(answer.moves);
  const unit = answer.metric === "htm" ? "face turn" : "quarter turn";
  say($("#summary"), turns.length ? `${counted(answer.length, unit)}${hasGoal() ? " to the goal" : ""}, ${proof(answer)}.` : `The cube is already ${hasGoal() ? "at its goal" : "solved"}.`);
  say($("#next"), turns.length && (step < turns.length ? `Next: ${turns[step]}. ${turnInWords(turns[step])}` : hasGoal() ? "That is the goal." : "Solved!"));
  Object.assign($("#viewer"), { href: viewerLink(turns), hidden: !turns.length || hasGoal() });
  fill($("#moves"), [answer], () => turns.map((turn, index) => Object.assign(turnItem(turn), { onclick: () => player.go(index) })));
  fill($("#picture"), [turns[step]], () => turns.slice(step, step + 1).map(turnItem));
  [...$("#moves").children].forEach((item, index) => (item.ariaCurrent = index === step ? "step" : null));
}

function draw() {
  const { colours, fault, blamed, notes, problem, listed } = given();
  const answer = solving.answer?.cubes ? null : solving.answer;
  list.draw(solving.answer?.cubes);
  $("#net").hidden = $("#grip").hidden = Boolean(listed);
  const step = player.show(answer, answer?.length ?? 0);
  // An answer's steps are only shown, so that a stray click cannot paint over the cube.
  drawNet(answer?.steps[step] ?? colours ?? reading.last?.colours ?? SOLVED, [...blamed, ...(answer ? [] : photos.doubtfulIn(colours))], Boolean(colours) && !answer && !solving.isRunning);
  $("#net").ariaBusy = !colours && !answer;
  showBrush(state.brush);
  photos.draw();
  const advice = blamed.length ? " The stickers to check are ringed." : "";
  say($("#fault"), problem ? explained(problem) : fault && sentence(fault) + advice);
  say($("#notes"), listed ? `This is a list of ${counted(listed, "cube")}.` : notes.join(" "));
  say($("#advice"), answer?.notes?.filter((note) => !notes.includes(note)).join(" "));
  // Every cube has uneven colours while it is being painted, which is no cause for alarm.
  $("#fault").className = PAINTED.test(state.text) && !hasNineOfEach(colours) ? "" : "fault";
  $("#solve").disabled = Boolean(problem ?? fault);
  $("#to-pattern").href = linkTo("/pattern", { start: state.text, job: "" });
  $("#to-pattern").hidden = !state.text || Boolean(problem ?? fault ?? listed);
  $("#painting").hidden = Boolean(answer ?? listed);
  $("#answer").hidden = !answer;
  if (answer) drawAnswer(answer, step);
}

async function solve() {
  if (await solving.start(pick("seconds"))) $("#stage").scrollIntoView({ block: "start" });
}

photos.whenRead((colours) => replace({ text: inLines(colours) }));
$("#random").onclick = () => replace({ text: randomScramble() });
$("#reset").onclick = () => replace({ text: "" });
$("#edit").onclick = () => {
  solving.clear();
  redraw();
};
open({ kept: { job: "", step: 0 }, passing: { brush: "W" }, draw, onSubmit: solve });
