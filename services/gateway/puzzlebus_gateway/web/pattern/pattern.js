import * as api from "../shared/api.js";
import { FOR_A_FACE, cameraButton, shrunk } from "../shared/camera.js";
import { $, button, el, fill, range, reveal, say } from "../shared/dom.js";
import { Job } from "../shared/job.js";
import { during, guarded } from "../shared/notices.js";
import { open, pick, state, update } from "../shared/page.js";
import { NAMES, colour, cubeCard, swatches } from "../shared/stickers.js";
import { counted } from "../shared/words.js";

const ANY_NAME = new RegExp(Object.values(NAMES).join("|"), "g");

/** What is drawn is what is sent, so the two cannot differ. `name` is that of a face's field. */
const letters = (name) => [...state[name].toLowerCase().replace(ANY_NAME, (word) => word[0]).replace(/[\s,;/|-]/g, "").toUpperCase()];

function fault(name) {
  const face = letters(name);
  const strange = face.find((letter) => !(letter in NAMES));
  if (strange) return `Use the letters W Y O R G B, or those colours' names. “${strange}” is neither.`;
  return face.length === 9 ? "" : `A face has 9 stickers, and ${name === "back" ? "the back" : "this"} has ${face.length}.`;
}

/** For each field that a photograph has filled: what it `read`, and the stickers that are still `doubtful`. */
const scanned = {};
const doubtful = (name) => scanned[name]?.doubtful.filter((index) => letters(name)[index] === scanned[name].read[index]) ?? [];

async function scan(name, file) {
  const { photo } = await shrunk(file, FOR_A_FACE);
  const { faces: [read], doubtful: [unsure] } = await during("Reading the photograph…", api.call("scan", { photos: [photo] }));
  scanned[name] = { read, doubtful: unsure };
  update({ [name]: read.match(/.../g).join(" ") });
}

function paint(name, index) {
  if (scanned[name]) scanned[name].doubtful = doubtful(name).filter((each) => each !== index);
  const face = range(9).map((place) => (letters(name)[place] in NAMES ? letters(name)[place] : "W"));
  update({ [name]: face.with(index, state.brush).join("").match(/.../g).join(" ") });
}

/** Fills `box` with a face's stickers. Returns a function that draws them, with a ring on those that are blamed. */
function paintable(box, name, noun) {
  const stickers = range(9).map((index) => button("", () => paint(name, index), { className: "sticker" }));
  box.append(...stickers);
  cameraButton(box.nextElementSibling, "Copy a face with the camera", guarded(([file]) => scan(name, file)));
  return (blamed) => stickers.forEach((sticker, index) => {
    const letter = letters(name)[index];
    colour(sticker, letter).ariaLabel = `${noun} ${index + 1}: ${NAMES[letter] ?? "no colour"}`;
    sticker.classList.toggle("blamed", blamed.includes(index) || doubtful(name).includes(index));
  });
}

const sides = () => (state.has_back ? 2 : state.sides);
const isSearch = () => state.has_back || state.start.trim() !== "";

const solving = new Job({
  key: "job",
  box: $("#status"),
  question: () => ({
    kind: "pattern",
    pattern: letters("pattern").join(""),
    sides: sides(),
    ...pick("solver"),
    ...(state.has_back && { back: letters("back").join("") }),
    ...(state.scheme.trim() && pick("scheme")),
    ...(state.start.trim() && pick("start")),
  }),
  prepare: (request) => (isSearch() ? { ...request, ...pick("seconds") } : request),
});
const showBrush = swatches($("#swatches"), (brush) => update({ brush }));
const drawFront = paintable($("#face"), "pattern", "Sticker");
const drawBack = paintable($("#back-face"), "back", "Back sticker");

function proof({ optimal, lower_bound }) {
  if (lower_bound === undefined) return optimal && "No grip has fewer moves.";
  return `The search was cut short, so this may not be the shortest.${lower_bound ? ` It takes at least ${counted(lower_bound, "move")}.` : ""}`;
}

function draw() {
  const { answer, problem } = solving;
  const blamed = problem?.rule ? problem.blamed : [];
  const mistake = fault("pattern") || (state.has_back && fault("back"));
  showBrush(state.brush);
  drawFront(blamed);
  drawBack(blamed.map((sticker) => sticker - 9));
  say($("#fault"), mistake);
  $("#doubts").hidden = !doubtful("pattern").length && !(state.has_back && doubtful("back").length);
  $("#behind").hidden = !state.has_back;
  $("[name=sides]").parentElement.hidden = state.has_back;
  $("#starting").open ||= state.start !== "";
  $("#patience").hidden = !isSearch();
  $("#solve").disabled = Boolean(mistake);
  $("#answer").hidden = !answer;
  const remarks = () => [proof(answer), ...(answer.notes ?? [])].filter(Boolean).join(" ");
  fill($("#answer"), [answer], () => (answer ? [cubeCard(answer, sides()), el("p", { className: "soft" }, remarks())] : []));
}

async function solve() {
  if (await solving.start()) reveal($("#answer"));
}

open({ kept: { job: "" }, passing: { brush: "W" }, draw, onSubmit: solve });
