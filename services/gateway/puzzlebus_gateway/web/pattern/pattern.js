import { $, button, fill, range, reveal, say } from "../shared/dom.js";
import { Job } from "../shared/job.js";
import { open, pick, state, update } from "../shared/page.js";
import { NAMES, colour, cubeCard, swatches } from "../shared/stickers.js";

const ANY_NAME = new RegExp(Object.values(NAMES).join("|"), "g");

/** What is drawn is what is sent, so the two cannot differ. */
const letters = () => [...state.pattern.toLowerCase().replace(ANY_NAME, (name) => name[0]).replace(/[\s,;/|-]/g, "").toUpperCase()];

function fault() {
  const strange = letters().find((letter) => !(letter in NAMES));
  if (strange) return `Use the letters W Y O R G B, or those colours' names. “${strange}” is neither.`;
  return letters().length === 9 ? "" : `A face has 9 stickers, and this has ${letters().length}.`;
}

function paint(index) {
  const face = range(9).map((place) => (letters()[place] in NAMES ? letters()[place] : "W"));
  update({ pattern: face.with(index, state.brush).join("").match(/.../g).join(" ") });
}

const solving = new Job({
  key: "job",
  box: $("#status"),
  question: () => ({ kind: "pattern", pattern: letters().join(""), ...pick("sides", "solver") }),
});
const showBrush = swatches($("#swatches"), (brush) => update({ brush }));
const stickers = range(9).map((index) => button("", () => paint(index), { className: "sticker" }));
$("#face").append(...stickers);

function draw() {
  const [face, { answer }] = [letters(), solving];
  showBrush(state.brush);
  stickers.forEach((sticker, index) => {
    colour(sticker, face[index]).ariaLabel = `Sticker ${index + 1}: ${NAMES[face[index]] ?? "no colour"}`;
  });
  say($("#fault"), fault());
  $("#solve").disabled = Boolean(fault());
  $("#answer").hidden = !answer;
  fill($("#answer"), [answer], () => (answer ? [cubeCard(answer, state.sides)] : []));
}

async function solve() {
  if (await solving.start()) reveal($("#answer"));
}

open({ kept: { job: "" }, passing: { brush: "W" }, draw, onSubmit: solve });
