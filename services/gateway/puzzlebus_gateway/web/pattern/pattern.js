import * as api from "../shared/api.js";
import { $, el, guarded } from "../shared/dom.js";
import { NAMES, colour, cubeCard, swatches } from "../shared/stickers.js";

const brush = swatches($("#swatches"));
const letters = () => [...$("#pattern").value.toUpperCase().replace(/[^WYORGB]/g, "").padEnd(9, "W").slice(0, 9)];

function paint(index) {
  $("#pattern").value = letters().with(index, brush.letter).join("").match(/.../g).join(" ");
  draw();
}

function draw() {
  letters().forEach((letter, index) => {
    colour($("#face").children[index], letter).ariaLabel = `Sticker ${index + 1}: ${NAMES[letter]}`;
  });
}

$("#face").append(...letters().map((_, index) => el("button", { type: "button", className: "sticker", onclick: () => paint(index) })));
$("#pattern").oninput = draw;
$("#form").onsubmit = guarded(async () => {
  $("#answer").hidden = true;
  const sides = Number($("#sides").value);
  const job = await api.follow(await api.submit({ kind: "pattern", pattern: $("#pattern").value, sides, solver: $("#solver").value }));
  if (!job.result) throw new Error(job.error?.detail ?? "cancelled");
  $("#answer").replaceChildren(cubeCard(job.result, sides));
  $("#answer").hidden = false;
});
draw();
